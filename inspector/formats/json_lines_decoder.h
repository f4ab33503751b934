// Turns JSON Lines into the records that the hook would have written.
#pragma once

#include "base/result.h"
#include "base/text_decoder.h"
#include "formats/json_line.h"

#include <map>
#include <unordered_map>

namespace inspector {

class JsonLinesDecoder {
public:
    static constexpr size_t kMaxLineSize = size_t{4} << 20;

    /// Appends the Session.
    JsonLinesDecoder(const std::string& name, std::string& records);

    void feed(std::string_view bytes, std::string& records);
    /// Fails if not one line was ours.
    std::optional<Error> finish(std::string& records);
    bool damaged() const { return m_broken > 0; }

private:
    struct Tracked {
        uint32_t id = 0;
        uint32_t ordinal = 0;
        bool open = false;
        std::vector<format::NameId> stack;
        std::string label;
        format::Identity identity{};
    };

    void split(std::string_view text, std::string& records);
    void endLine(bool isLast, std::string& records);
    void take(const JsonLine& line, std::string& records);
    void change(const JsonLine& line, std::string& records);
    void describeMachine(const JsonLine& line, std::string& records);
    /// Opens the line's instance on `stack` unless it is open.
    Tracked& instanceOf(const JsonLine& line, const std::vector<std::string>& stack, std::string& records);
    void open(Tracked& instance, const JsonLine& line, const std::vector<std::string>& stack,
              std::string& records);
    format::NameId nameId(const std::string& name, std::string& records);

    TextDecoder m_text;
    std::string m_line;
    bool m_afterReturn = false;
    uint64_t m_lineNumber = 0;
    uint64_t m_ours = 0;
    uint64_t m_skipped = 0;
    uint64_t m_broken = 0;
    std::string m_firstProblem;
    /// The first skipped line that has a stack: behind a logger's prefix, in an array, or pretty-printed.
    uint64_t m_prefixedLine = 0;
    /// The first line of ours that holds kReplacementCharacter.
    uint64_t m_garbledLine = 0;

    std::unordered_map<std::string, format::NameId> m_names;
    std::map<std::pair<format::NameId, std::string>, Tracked> m_instances;
    std::unordered_map<format::NameId, uint32_t> m_opened;
    uint32_t m_lastInstance = 0;
    uint64_t m_transitions = 0;
};

} // namespace inspector
