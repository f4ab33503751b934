#include "export/html/log_data.h"

#include "history/queries.h"
#include "words/diagram_labels.h"
#include "words/labels.h"
#include "words/log_text.h"
#include "words/visit_text.h"

#include <map>

namespace inspector {
namespace {

using Json = nlohmann::ordered_json;

class LogData {
public:
    LogData(const History& history, const LogChoice& choice) : m_history(history), m_choice(choice) {}

    void add(const When& at, std::string_view source, uint64_t dropped, const std::string& text) {
        const auto [state, isNew] = m_stateNumbers.try_emplace(stateAt(at), m_states.size());
        if (isNew)
            m_states.push_back(state->first);
        m_lines.insert(m_lines.end(),
                       {at.timeNs + m_choice.offsetNs, at.frame, source, state->second,
                        dropped > 0 ? droppedText(dropped) : "", joined(visibleLines(text), "\n")});
    }

    Json take(const std::string& remark) {
        return {{"lines", std::move(m_lines)}, {"states", std::move(m_states)}, {"remark", remark}};
    }

private:
    /// Of the machine's oldest instance that is open then.
    std::string stateAt(const When& at) {
        if (m_choice.machine == kNone)
            return {};
        const SharedVector<Index>& instances = m_history.machine(m_choice.machine).instances;
        const auto isGone = [&](Index instance) {
            return !m_history.instance(instance).open &&
                   happenedBy(m_history.instance(instance).resets.back().at, at);
        };
        while (m_oldest < instances.size() && isGone(instances[m_oldest]))
            ++m_oldest;
        const Index top = m_oldest < instances.size() ? topAt(m_history, instances[m_oldest], at) : kNone;
        return top == kNone ? std::string() : shownName(visitName(m_history, visitOf(m_history, top), at));
    }

    const History& m_history;
    const LogChoice& m_choice;
    Index m_oldest = 0;
    std::map<std::string, size_t> m_stateNumbers;
    Json::array_t m_states;
    Json::array_t m_lines;
};

} // namespace

Json logData(const History& history, const LogChoice& choice) {
    constexpr size_t kBytesBesideText = 40;
    const SharedVector<LogLine>& log = history.log();
    const Index begin = log.countWhile([&](const LogLine& line) { return line.at.timeNs < choice.fromNs; });
    const Index end =
        std::max(begin, log.countWhile([&](const LogLine& line) { return line.at.timeNs <= choice.toNs; }));
    Index next = end;
    for (size_t size = 0; next > begin && size < choice.mostBytes;)
        size += log[--next].text.size() + kBytesBesideText;
    const std::string remark = next == begin ? ""
                                             : "The last " + formatCount(end - next) + " of " +
                                                   countOf(end - begin, "line") +
                                                   " are here; a shorter time range keeps them all.";

    LogData data(history, choice);
    const auto addLinesUpTo = [&](Moment moment) {
        for (; next < end && happenedBy(log[next].at, moment); ++next)
            data.add(log[next].at, nameOf(log[next].source), log[next].droppedBefore, log[next].text);
    };
    for (const Remark& note : history.remarks) {
        addLinesUpTo(note.at);
        if (note.at.timeNs >= choice.fromNs && note.at.timeNs <= choice.toNs)
            data.add(note.at, kNote, 0, note.text);
    }
    addLinesUpTo(history.now);
    return data.take(remark);
}

} // namespace inspector
