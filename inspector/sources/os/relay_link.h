// The inspector's end of the relay: see relay.h.
#pragma once

#include "base/result.h"

#include <array>
#include <string_view>

namespace inspector {

/// Destroying it leaves the relay running for as long as the game does.
class RelayLink {
public:
    RelayLink() = default;
    RelayLink(const RelayLink&) = delete;
    RelayLink& operator=(const RelayLink&) = delete;
    ~RelayLink();

    /// The relay passes the bytes on to this process's standard streams, unless it `discards` them.
    std::optional<Error> start(bool discards);
    /// What the game gets as its standard output and error. Close them once it has been started.
    const std::array<int, 2>& gameEnds() const { return m_gameEnds; }
    void closeGameEnds();

    /// Readable when receive() has something.
    int socket() const { return m_socket; }
    /// The relay has gone.
    bool isOver() const { return m_over; }

    void useJournal(const std::string& path);
    /// These two return Log and Note records. This one waits only for a backlog.
    std::string receive();
    /// Waits, for some seconds at most, until all that was printed so far has been passed on and has come.
    /// With `endsLines`, a line that has no newline yet comes too.
    std::string flush(bool endsLines);

private:
    void send(char command, std::string_view text = {});
    /// Returns how many bytes there were.
    size_t readInto(std::string& records);
    bool awaitAnswers(std::string& records, int patienceMs);

    std::array<int, 2> m_gameEnds{-1, -1};
    int m_socket = -1;
    std::string m_partial;
    int m_unanswered = 0;
    bool m_over = false;
};

} // namespace inspector
