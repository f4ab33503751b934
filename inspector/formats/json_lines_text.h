// Spells the items of one history as lines of JSON. json_lines_writer.cpp decides which, and in what order.
#pragma once

#include "history/evidence.h"

#include <map>

namespace inspector {

class JsonLinesText {
public:
    /// By machine: how many instance numbers the other runs have used.
    using Numbers = std::map<std::string, uint64_t>;

    /// Lines are appended to `text`, with `offsetNs` added to their times.
    JsonLinesText(const History& history, const Numbers& used, int64_t offsetNs, std::string& text);

    void machine(Index machine);
    void declare(Index state);
    /// With its callbacks, and the first details of the visits that it `entered`.
    void transition(Index index, const std::vector<Index>& entered);
    void callback(Index instance, int64_t frame, const CallbackView& callback);
    /// With the details that its stack has `at` that moment.
    void open(Index instance, Index top, const When& at);
    void close(Index instance, const std::optional<When>& at);
    void changeDetail(Index instance, Index visit, const Detail& change);
    void logLine(const LogLine& line);
    void remark(const Remark& note);
    void gap(const Gap& gap);
    void now(const When& at);
    void failed();

private:
    void begin(std::string_view type);
    void begin(std::string_view type, Index instance, int64_t frame);
    void member(std::string_view key, std::string_view json);
    void end() { m_text += "}\n"; }

    std::string numberOf(Index instance) const;
    void parent(const Home& home, Index instance);
    void stack(Index top);
    void endWithDetails(Index instance, Index top, const std::vector<Index>& visits, const When& at);
    void endDetail(Index top, Index visit, std::string_view detail);
    bool hasOwnTimes() const;
    void stamp(const When& at);
    void textStamp(const When& at);

    const History& m_history;
    int64_t m_offsetNs;
    std::string& m_text;
    /// By machine, and by state.
    std::vector<uint64_t> m_usedNumbers;
    std::vector<std::string> m_names;
};

} // namespace inspector
