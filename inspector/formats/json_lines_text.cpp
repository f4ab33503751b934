#include "formats/json_lines_text.h"

#include "history/queries.h"
#include "words/labels.h"

namespace inspector {

JsonLinesText::JsonLinesText(const History& history, const Numbers& used, int64_t offsetNs, std::string& text)
    : m_history(history), m_offsetNs(offsetNs), m_text(text) {
    for (const Machine& known : history.machines()) {
        const auto found = used.find(known.name);
        m_usedNumbers.push_back(found == used.end() ? 0 : found->second);
    }
    for (const State& state : history.states())
        m_names.push_back(jsonString(state.ownName));
}

void JsonLinesText::machine(Index machine) {
    const Machine& described = m_history.machine(machine);
    if (described.shape == Shape::Stack && described.home.machine == kNone)
        return;
    begin("machine");
    member("machine", jsonString(described.name));
    member("shape", jsonString(nameOf(described.shape)));
    parent(described.home, kNone);
    end();
}

void JsonLinesText::declare(Index state) {
    begin("declare");
    member("machine", jsonString(m_history.machine(m_history.state(state).machine).name));
    member("state", jsonString(m_history.state(state).name));
    end();
}

void JsonLinesText::transition(Index index, const std::vector<Index>& entered) {
    const Transition& made = m_history.transition(index);
    begin("transition", made.instance, made.frame);
    if (const std::optional<int64_t> timeNs = reportedTime(m_history, index))
        member("time_ns", std::to_string(static_cast<uint64_t>(*timeNs) + m_offsetNs));
    // In a stack, "replace" would say that the top is new, which a set does not promise.
    if (made.kind != TransitionKind::Replace ||
        m_history.machineOfInstance(made.instance).shape != Shape::Set)
        member("kind", jsonString(nameOf(made.kind)));
    stack(made.after);
    if (m_history.context(made.context).hasReturnedId)
        member("id", std::to_string(m_history.context(made.context).returnedId));
    if (made.forced)
        member("forced", "true");
    const Context& asker = m_history.context(askingContext(m_history, index));
    if (!asker.file.empty()) {
        member("file", jsonString(asker.file));
        member("line", std::to_string(asker.line));
    }
    if (!asker.reason.empty())
        member("reason", jsonString(asker.reason));
    endWithDetails(made.instance, made.after, entered, whenOf(m_history, index));
    for (const CallbackView& view : callbacksOf(m_history, index))
        callback(made.instance, made.frame, view);
}

void JsonLinesText::callback(Index instance, int64_t frame, const CallbackView& callback) {
    begin("lifecycle", instance, frame);
    member("state", m_names[callback.state]);
    member("callback", jsonString(nameOf(callback.kind)));
    member("derived", callback.derived ? "true" : "false");
    end();
}

void JsonLinesText::open(Index instance, Index top, const When& at) {
    const Instance& opened = m_history.instance(instance);
    // An instance's first transition opens it too, so most need no line for that.
    if (top != kNone || opened.transitions.empty()) {
        begin("open", instance, kUnknown);
        stack(top);
        endWithDetails(instance, top, visitsOf(m_history, top), at);
    }
    const Home& usual = m_history.machine(opened.machine).home;
    if (opened.home.machine != kNone &&
        (opened.home != usual || m_history.machine(usual.machine).instancesOpened > 1)) {
        begin("machine", instance, kUnknown);
        parent(opened.home, opened.parent);
        end();
    }
}

void JsonLinesText::close(Index instance, const std::optional<When>& at) {
    begin("close", instance, kUnknown);
    if (at)
        stamp(*at);
    end();
}

void JsonLinesText::changeDetail(Index instance, Index visit, const Detail& change) {
    begin("detail", instance, kUnknown);
    textStamp(change.at);
    endDetail(topAt(m_history, instance, change.at), visit, change.text);
}

void JsonLinesText::logLine(const LogLine& line) {
    begin(line.source == LogLine::Source::Input ? "input" : "log");
    textStamp(line.at);
    if (line.source == LogLine::Source::StandardOutput || line.source == LogLine::Source::StandardError)
        member("stream", jsonString(nameOf(line.source)));
    if (line.droppedBefore > 0)
        member("dropped", std::to_string(line.droppedBefore));
    member("text", jsonString(line.text));
    end();
}

void JsonLinesText::remark(const Remark& note) {
    begin("note");
    textStamp(note.at);
    member("text", jsonString(note.text));
    end();
}

void JsonLinesText::gap(const Gap& gap) {
    begin("gap");
    stamp(gap.at);
    member("lost", std::to_string(gap.lost));
    end();
}

void JsonLinesText::now(const When& at) {
    if (at.frame == kUnknown && !hasOwnTimes())
        return;
    begin("now");
    stamp(at);
    end();
}

void JsonLinesText::failed() {
    begin("failed");
    if (m_history.failure)
        member("message", jsonString(*m_history.failure));
    if (m_history.signal != 0)
        member("signal", std::to_string(m_history.signal));
    end();
}

void JsonLinesText::begin(std::string_view type) {
    m_text.append("{\"type\": \"").append(type) += '"';
}

void JsonLinesText::begin(std::string_view type, Index instance, int64_t frame) {
    begin(type);
    member("machine", jsonString(m_history.machineOfInstance(instance).name));
    member("instance", numberOf(instance));
    if (const std::string& label = m_history.instance(instance).label; !label.empty())
        member("label", jsonString(label));
    if (frame != kUnknown)
        member("frame", std::to_string(frame));
}

void JsonLinesText::member(std::string_view key, std::string_view json) {
    m_text.append(", \"").append(key).append("\": ") += json;
}

std::string JsonLinesText::numberOf(Index instance) const {
    const Instance& numbered = m_history.instance(instance);
    return std::to_string(m_usedNumbers[numbered.machine] + numbered.ordinal);
}

void JsonLinesText::parent(const Home& home, Index instance) {
    if (home.machine == kNone)
        return;
    member("parent", "{\"machine\": " + jsonString(m_history.machine(home.machine).name));
    if (instance != kNone)
        member("instance", numberOf(instance));
    member("state", jsonString(home.state) + '}');
}

void JsonLinesText::stack(Index top) {
    std::vector<std::string> names;
    for (const Index visit : visitsOf(m_history, top))
        names.push_back(m_names[m_history.visit(visit).state]);
    member("stack", '[' + joined(names, ", ") + ']');
}

/// For a line that brings `visits` onto the stack. It holds the top one's detail; the others get lines.
void JsonLinesText::endWithDetails(Index instance, Index top, const std::vector<Index>& visits,
                                   const When& at) {
    const bool bringsTop = !visits.empty() && visits.back() == m_history.layer(top).visit;
    if (const std::string_view detail = bringsTop ? detailAt(m_history, visits.back(), at) : "";
        !detail.empty())
        member("detail", jsonString(detail));
    end();
    for (size_t i = 0; i + (bringsTop ? 1 : 0) < visits.size(); ++i) {
        if (const std::string_view detail = detailAt(m_history, visits[i], at); !detail.empty()) {
            begin("detail", instance, kUnknown);
            endDetail(top, visits[i], detail);
        }
    }
}

void JsonLinesText::endDetail(Index top, Index visit, std::string_view detail) {
    const std::vector<Index> visits = visitsOf(m_history, top);
    member("layer", std::to_string(std::ranges::find(visits, visit) - visits.begin()));
    member("detail", jsonString(detail));
    end();
}

/// Times that were moved onto the history's axis would not fit among those that the source gave.
bool JsonLinesText::hasOwnTimes() const {
    return m_history.clock == Clock::Time && m_history.reportedTimes().empty();
}

void JsonLinesText::stamp(const When& at) {
    if (at.frame != kUnknown)
        member("frame", std::to_string(at.frame));
    if (hasOwnTimes())
        member("time_ns", std::to_string(at.timeNs + m_offsetNs));
}

/// Where the source's times are not the history's, it goes by those of the nearest transition.
void JsonLinesText::textStamp(const When& at) {
    stamp(at);
    if (hasOwnTimes() || m_history.clock != Clock::Time || m_history.transitions().empty())
        return;
    const Index nearest = std::max<Index>(at.position, 1) - 1;
    const int64_t sinceNs = at.timeNs + m_offsetNs - m_history.transition(nearest).timeNs;
    const std::optional<int64_t> reportedNs = reportedTime(m_history, nearest);
    if (reportedNs && *reportedNs < INT64_MAX - 2 * kMaxNs && *reportedNs + sinceNs >= 0)
        member("time_ns", std::to_string(*reportedNs + sinceNs));
}

} // namespace inspector
