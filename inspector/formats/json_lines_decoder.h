// Turns JSON Lines into the records that the hook would have written.
#pragma once

#include "base/result.h"
#include "base/text_decoder.h"
#include "formats/line_filter.h"
#include "formats/look_alikes.h"
#include "formats/run_divider.h"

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
    bool damaged() const { return m_filter.damaged(); }

private:
    struct Tracked {
        uint32_t id = 0;
        uint32_t ordinal = 0;
        bool open = false;
        std::vector<format::NameId> stack;
        std::string label;
        format::Identity identity{};
    };
    /// What an instance's number or text has stood for in this run. It outlasts a `close`.
    struct Past {
        format::Stamp last{kUnknown, kUnknown};
        std::vector<std::string> firstStack;
    };
    using InstanceKey = std::pair<format::NameId, std::string>;

    void split(std::string_view text, std::string& records);
    void endLine(bool isLast, std::string& records);
    void checkNewNames(const JsonLine& line, std::string& records);
    /// Closes every instance if the line is the first of another run.
    void divideRuns(const JsonLine& line, std::string& records);
    void take(const JsonLine& line, std::string& records);
    void change(const JsonLine& line, std::string& records);
    void addText(const JsonLine& line, std::string& records);
    void setDetail(const JsonLine& line, std::string& records);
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
    LineFilter m_filter;
    LookAlikes m_lookAlikes;
    RunDivider m_runs;

    std::unordered_map<std::string, format::NameId> m_names;
    std::map<InstanceKey, Tracked> m_instances;
    std::map<InstanceKey, Past> m_pasts;
    /// By machine, since its last `close`: an export of several runs has those between them.
    std::map<format::NameId, int64_t> m_latestNs;
    /// Those of m_instances that have been opened since the last gap.
    std::vector<Tracked*> m_sinceGap;
    std::unordered_map<format::NameId, uint32_t> m_opened;
    uint32_t m_lastInstance = 0;
    uint64_t m_transitions = 0;
    /// By format::LogStream.
    std::array<uint64_t, 3> m_logNumbers{};
};

} // namespace inspector
