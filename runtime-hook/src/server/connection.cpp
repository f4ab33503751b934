// Speaking the socket protocol with one client.
#include "src/server/connection.h"

#include "platform/sockets.h"
#include "src/server/commands.h"

namespace statescope::hook {
namespace {

constexpr size_t kBatchSize = size_t{128} * 1024;
/// Batches for one client before the others get their turn.
constexpr int kBatchesPerTurn = 8;
/// A client that sends commands but reads no answers is dropped.
constexpr size_t kMaxUnreadReplies = size_t{256} * 1024;
constexpr size_t kMaxUnsent = size_t{32} << 20;
constexpr int64_t kStatusPeriodNs = 200'000'000;
/// When nothing moves but the frame number.
constexpr int64_t kProgressPeriodNs = 200'000'000;
/// Current values go with the Status, but less often the more of them change.
constexpr int64_t kWaitPerCurrentValueNs = 2'000'000;
constexpr int64_t kLongestCurrentWaitNs = 1'000'000'000;

/// What every command after Hello begins with.
struct CommandStart {
    format::Header header;
    uint32_t command;
};

bool hasExited(const journal::Counters& counters) {
    return base::observe(counters.exited) != 0 || base::observe(counters.exitedAfterFailure) != 0;
}

/// Grows whenever the journal has something new to read.
uint64_t amountWritten(const journal::Counters& counters) {
    uint64_t sum = base::observe(counters.definitionsUsed) + (hasExited(counters) ? 1 : 0);
    for (int ring = 0; ring < journal::RingCount; ++ring)
        sum += base::observe(counters.head(ring));
    return sum;
}

/// Takes a time that depends on the offer's length alone.
bool isSameSecret(std::string_view offered, std::string_view secret) {
    volatile size_t difference = offered.size() ^ secret.size();
    for (size_t i = 0; i < offered.size(); ++i)
        difference = difference | static_cast<unsigned char>(offered[i] ^ secret[i % secret.size()]);
    return difference == 0;
}

} // namespace

bool Connection::receive(Hook& hook, journal::JournalReader& reader) {
    char chunk[4096];
    const ptrdiff_t size = platform::receiveSome(socket.get(), chunk, sizeof chunk);
    if (size < 0 || !m_in.append(chunk, static_cast<size_t>(size)))
        return false;
    std::string_view rest = base::view(m_in);
    for (;;) {
        const size_t skipped = base::firstBytes(rest, m_toSkip).size();
        rest.remove_prefix(skipped);
        m_toSkip -= skipped;

        CommandStart start{};
        if (rest.size() >= sizeof start)
            std::memcpy(&start, rest.data(), sizeof start);
        if (format::sizeOf(start.header) > format::kMaxCommandSize) {
            if (!refuseOversized(hook, start.header, start.command))
                return false;
            continue;
        }

        format::Record record;
        const format::Framing framing = format::frontRecord(rest, record);
        if (framing == format::Framing::Incomplete)
            break;
        if (framing == format::Framing::Invalid || !handle(hook, reader, record))
            return false;
        rest.remove_prefix(record.bytes.size());
    }
    m_in.erase(0, m_in.size() - rest.size());
    return true;
}

bool Connection::refuseOversized(Hook& hook, format::Header header, uint32_t command) {
    m_toSkip = format::sizeOf(header);
    if (!m_greeted || format::kindOf(header) <= format::Hello::kKind || !format::isValid(header))
        return false;
    const Locked locked(hook.lock);
    hook.clients.answer(client, command, false, format::kCommandTooLong);
    return client.replies.size() <= kMaxUnreadReplies;
}

bool Connection::handle(Hook& hook, journal::JournalReader& reader, const format::Record& record) {
    if (!m_greeted)
        return greet(reader, record);
    if (record.kind == format::Seek::kKind)
        return seek(hook, record);
    const Locked locked(hook.lock);
    return handleCommand(hook, client, record) && client.replies.size() <= kMaxUnreadReplies;
}

bool Connection::greet(journal::JournalReader& reader, const format::Record& record) {
    format::Fields fields(record);
    const auto hello = fields.take<format::Hello>();
    const std::string_view offered = fields.text(hello.tokenSize);
    if (record.kind != format::Hello::kKind || !fields.ok())
        return false;
    if (!token.empty() && !isSameSecret(offered, token)) {
        constexpr std::string_view kRefusal =
            "The game refused the token. Use the STATESCOPE_TOKEN that it was started with.";
        char reply[format::recordSize<format::Reply>(kRefusal.size())];
        platform::sendSome(socket.get(),
                           {reply, format::encode(reply, format::Reply{0, 0, kRefusal.size()}, {kRefusal})});
        return false;
    }
    m_greeted = hello.major == format::kMajorVersion;
    client.knowsShapes = hello.minor > 0;
    if (!m_greeted) {
        format::JournalCursor start{};
        format::Record session;
        if (format::frontRecord(reader.read(start, 1).records, session) == format::Framing::Whole)
            platform::sendSome(socket.get(), session.bytes);
    }
    return m_greeted;
}

bool Connection::seek(Hook& hook, const format::Record& record) {
    format::Fields fields(record);
    const auto seek = fields.take<format::Seek>();
    m_cursor = seek.cursor;
    m_behind = true;
    const Locked locked(hook.lock);
    return fields.ok() && m_out.size() < kMaxUnsent && appendRecord(m_out, statusFor(hook, client)) &&
           appendRecord(m_out, format::Reply{seek.command, 1, 0});
}

bool Connection::send(Hook& hook, journal::JournalReader& reader, int64_t nowNs) {
    for (int turn = 0; turn < kBatchesPerTurn; ++turn) {
        if (!flush())
            return false;
        if (isBlocked() || !m_greeted || m_ended || (turn > 0 && !m_behind))
            return true;
        if (!refill(hook, reader, nowNs))
            return false;
    }
    return flush();
}

bool Connection::flush() {
    if (!isBlocked())
        return true;
    const ptrdiff_t sent = platform::sendSome(socket.get(), base::bytesFrom(base::view(m_out), m_sent));
    m_sent += sent > 0 ? static_cast<size_t>(sent) : 0;
    if (!isBlocked()) {
        m_out.clear();
        m_sent = 0;
    }
    return sent >= 0;
}

bool Connection::refill(Hook& hook, journal::JournalReader& reader, int64_t nowNs) {
    const journal::Counters& counters = hook.recorder.journal.counters();
    const bool reportsDue = hook.clients.notifications() != m_notificationsSeen || nowNs >= m_statusDueNs;
    if (reportsDue && (m_reports.empty() || hasExited(counters))) {
        const Locked locked(hook.lock);
        m_withCurrent = hook.clients.notifications() != m_notificationsSeen || nowNs >= m_currentDueNs;
        m_notificationsSeen = hook.clients.notifications();
        m_statusDueNs = nowNs + kStatusPeriodNs;
        for (int ring = 0; ring < journal::RingCount; ++ring)
            m_reportsHeads.head(ring) = counters.head(ring);
        if (!appendReports(hook, client, m_reports))
            return false;
    }

    const uint64_t written = amountWritten(counters);
    const uint64_t frame = base::observe(counters.frame);
    if (!m_behind && m_reports.empty() && written == m_writtenSeen &&
        (frame == m_frameSeen || nowNs < m_progressDueNs))
        return true;
    m_writtenSeen = written;
    m_frameSeen = frame;
    m_progressDueNs = nowNs + kProgressPeriodNs;

    const journal::Batch batch = reader.read(m_cursor, kBatchSize, m_withCurrent);
    if (batch.failed || !base::append(m_out, batch.records) || !appendRecord(m_out, format::Mark{m_cursor}))
        return false;
    m_behind = batch.more;
    m_ended = batch.ended;
    if (batch.more && !journal::JournalReader::isPast(m_cursor, m_reportsHeads))
        return true;
    if (m_withCurrent) {
        const int64_t waitNs = static_cast<int64_t>(batch.currentCount) * kWaitPerCurrentValueNs;
        m_currentDueNs = nowNs + (waitNs < kLongestCurrentWaitNs ? waitNs : kLongestCurrentWaitNs);
    }
    m_withCurrent = false;
    bool ok = base::append(m_out, base::view(m_reports));
    m_reports.clear();
    if (m_ended) {
        const Locked locked(hook.lock);
        ok = ok && appendReports(hook, client, m_out);
    }
    return ok;
}

} // namespace statescope::hook
