// One client's socket. Only the streamer's thread uses it, and without the hook's lock.
#pragma once

#include "journal/journal_reader.h"
#include "platform/own_handle.h"
#include "src/hook.h"

namespace statescope::hook {

/// It holds one batch at a time, so a client that does not read costs nothing more than that.
class Connection {
public:
    platform::OwnHandle socket;
    /// What its Hello must carry; empty for a client that the system vouches for.
    std::string_view token;
    Client client;

    // Both return false when the connection is over.
    /// Carries out the commands that have come.
    bool receive(Hook& hook, journal::JournalReader& reader);
    /// Sends what is new, as far as the socket takes it.
    bool send(Hook& hook, journal::JournalReader& reader, int64_t nowNs);

    bool isGreeted() const { return m_greeted; }
    bool isBlocked() const { return m_sent < m_out.size(); }
    /// There is more to send as soon as the socket takes it.
    bool isBehind() const { return m_behind; }
    /// The client has been sent the End, or has never said hello.
    bool isFinished() const { return !isBlocked() && (m_ended || !m_greeted); }

private:
    bool handle(Hook& hook, journal::JournalReader& reader, const format::Record& record);
    /// Answers the command with an error, and has its bytes skipped as they come.
    bool refuseOversized(Hook& hook, format::Header header, uint32_t command);
    bool greet(journal::JournalReader& reader, const format::Record& record);
    bool seek(Hook& hook, const format::Record& record);
    bool flush();
    bool refill(Hook& hook, journal::JournalReader& reader, int64_t nowNs);

    base::Bytes m_in;
    /// What is still to come of an oversized command.
    size_t m_toSkip = 0;
    base::Bytes m_out;
    size_t m_sent = 0;
    format::JournalCursor m_cursor{};
    bool m_greeted = false;
    bool m_behind = false;
    bool m_ended = false;

    /// Status, Reply and Hits records, held back until the history has been sent as far as `m_reportsHeads`.
    base::Bytes m_reports;
    journal::Counters m_reportsHeads{};
    uint32_t m_notificationsSeen = 0;
    int64_t m_statusDueNs = 0;
    /// The current values are to be sent before those reports.
    bool m_withCurrent = false;
    int64_t m_currentDueNs = 0;

    uint64_t m_writtenSeen = 0;
    uint64_t m_frameSeen = 0;
    int64_t m_progressDueNs = 0;
};

} // namespace statescope::hook
