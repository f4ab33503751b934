// Puts the lines that a game printed among the records that its hook wrote, by their stamps.
#pragma once

#include "format/codec.h"

#include <deque>
#include <string>

namespace inspector {

class OutputMerger {
public:
    /// Takes the relay's Log and Note records. A line loses its terminal's control sequences.
    void addLines(std::string_view records);

    /// The game's next records, which may be none, with the lines that belong among or just after them. No
    /// line stays behind an End.
    std::string merge(std::string_view records);
    /// The lines that still wait for the game's records to catch up.
    std::string takeRest();

    static bool hasEnd(std::string_view records);

private:
    struct Line {
        statescope::format::Log log;
        std::string text;
    };

    void appendUpTo(int64_t timeNs, std::string& records);

    std::deque<Line> m_lines;
    std::string m_notes;
    /// Nothing may come before the game's Session.
    bool m_hasSession = false;
    /// How far the merged records have come.
    statescope::format::Stamp m_latest{0, 0};
};

} // namespace inspector
