// Decides which of a text's lines are read, and words the notes on those that are not, or are in doubt.
#pragma once

#include "base/result.h"
#include "formats/json_line.h"

#include <unordered_set>

namespace inspector {

class LineFilter {
public:
    /// What the reader knows of a line besides its words.
    struct Place {
        uint64_t number = 0;
        /// The text ends in it, with no newline.
        bool isLast = false;
        bool hasInvalidBytes = false;
    };
    /// Appends any notes to `records`.
    bool admits(const JsonLine& line, const Place& place, std::string& records);
    /// Appends the notes that sum up. Fails if not one line was admitted.
    std::optional<Error> finish(std::string& records) const;
    bool damaged() const { return m_broken > 0; }

private:
    /// Lines of ours that are of a usual and an unusual sort: a text that has both is worth one note.
    struct Mix {
        uint64_t usual = 0;
        uint64_t unusual = 0;
        /// True when this line is the first to make it both.
        bool add(bool isUnusual, uint64_t number);
    };

    bool admitsTransition(const JsonLine& line, uint64_t number, std::string& records);
    void noteBroken(const JsonLine& line, const Place& place, std::string& records);
    void noteDoubtful(const std::string& why, uint64_t number, std::string& records);
    void noteCut(const JsonLine& line, uint64_t number, std::string& records);
    void noteForm(const JsonLine& line, const Place& place, std::string& records);

    uint64_t m_admitted = 0;
    uint64_t m_skipped = 0;
    uint64_t m_doubtful = 0;
    uint64_t m_broken = 0;
    uint64_t m_brokenTexts = 0;
    uint64_t m_cut = 0;
    uint64_t m_garbled = 0;
    uint64_t m_lastGarbled = 0;
    std::string m_firstProblem;
    std::string m_firstDoubt;
    Mix m_wrapping;
    Mix m_keys;
    /// A logger's entry has been read as a transition, so the game may print all of them that way.
    bool m_readsLogEntries = false;
    /// The bottom states of the stacks so far.
    std::unordered_set<std::string> m_bases;
};

} // namespace inspector
