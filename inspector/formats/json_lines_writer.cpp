#include "formats/json_lines_writer.h"

#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

namespace inspector {
namespace {

class Lines {
public:
    Lines(const History& history, const std::optional<std::string>& machine)
        : m_history(history), m_machine(machine) {
        for (const State& state : history.states())
            m_names.push_back(jsonString(state.name));
    }

    std::string text;

    bool wants(Index machine) const { return !m_machine || m_history.machine(machine).name == *m_machine; }

    void declarations() {
        for (Index index = 0; index < m_history.states().size(); ++index) {
            const State& state = m_history.state(index);
            if (!state.declared || !wants(state.machine))
                continue;
            begin("declare");
            member("machine", jsonString(m_history.machine(state.machine).name));
            member("state", m_names[index]);
            end();
        }
    }

    void transition(Index index) {
        const Transition& made = m_history.transition(index);
        begin("transition", made.instance, made.frame);
        if (const std::optional<int64_t> timeNs = reportedTime(m_history, index))
            member("time_ns", std::to_string(*timeNs));
        member("kind", jsonString(nameOf(made.kind)));
        stack(made.after);
        if (m_history.context(made.context).hasReturnedId)
            member("id", std::to_string(m_history.context(made.context).returnedId));
        if (made.forced)
            member("forced", "true");
        if (const Context* asker = askerOf(m_history, index)) {
            if (!asker->file.empty()) {
                member("file", jsonString(asker->file));
                member("line", std::to_string(asker->line));
            }
            if (!asker->reason.empty())
                member("reason", jsonString(asker->reason));
        }
        end();
        for (const CallbackView& callback : callbacksOf(m_history, index)) {
            begin("lifecycle", made.instance, made.frame);
            member("state", m_names[callback.state]);
            member("callback", jsonString(nameOf(callback.kind)));
            member("derived", callback.derived ? "true" : "false");
            end();
        }
    }

    /// An instance's first transition opens it too, so most need no line for that.
    void open(Index instance, Index top) {
        if (top == kNone && !m_history.instance(instance).transitions.empty())
            return;
        begin("open", instance, kUnknown);
        stack(top);
        end();
    }

    void close(Index instance, When at) {
        begin("close", instance, kUnknown);
        stamp(at);
        end();
    }

    void gap(const Gap& gap) {
        begin("gap");
        stamp(gap.at);
        member("lost", std::to_string(gap.lost));
        end();
    }

    void now(When at) {
        if (at.frame == kUnknown && !hasOwnTimes())
            return;
        begin("now");
        stamp(at);
        end();
    }

private:
    void begin(std::string_view type) { text.append("{\"type\": \"").append(type) += '"'; }
    void member(std::string_view key, std::string_view json) {
        text.append(", \"").append(key).append("\": ") += json;
    }
    void end() { text += "}\n"; }

    void begin(std::string_view type, Index instance, int64_t frame) {
        begin(type);
        member("machine", jsonString(m_history.machineOfInstance(instance).name));
        member("instance", std::to_string(m_history.instance(instance).ordinal));
        if (frame != kUnknown)
            member("frame", std::to_string(frame));
    }

    /// Times that were moved onto the history's axis would not fit among those that the source gave.
    bool hasOwnTimes() const { return m_history.clock == Clock::Time && m_history.reportedTimes().empty(); }

    void stamp(When at) {
        if (at.frame != kUnknown)
            member("frame", std::to_string(at.frame));
        if (hasOwnTimes())
            member("time_ns", std::to_string(at.timeNs));
    }

    void stack(Index top) {
        std::vector<std::string> names;
        for (const Index visit : visitsOf(m_history, top))
            names.push_back(m_names[m_history.visit(visit).state]);
        member("stack", '[' + joined(names, ", ") + ']');
    }

    const History& m_history;
    const std::optional<std::string>& m_machine;
    std::vector<std::string> m_names;
};

} // namespace

void writeJsonLines(const History& history, const std::optional<std::string>& machine,
                    const GraphFilter& filter, const std::function<bool(std::string_view)>& write) {
    constexpr size_t kPieceSize = 1 << 16;
    const When from = filter.fromNs ? momentAt(history, *filter.fromNs - 1) : When{{0, -1}};
    const When to = momentAt(history, filter.toNs.value_or(kMaxNs));
    const auto inRange = [&](When at) { return at.timeNs > from.timeNs && at.timeNs <= to.timeNs; };
    Lines lines(history, machine);
    lines.declarations();
    for (Index instance = 0; instance < history.instances().size(); ++instance) {
        if (lines.wants(history.instance(instance).machine) && isOpenAt(history, instance, from))
            lines.open(instance, topAt(history, instance, from));
    }

    std::vector<Index> resetsSeen(history.instances().size());
    Index nextEvent = 0;
    const auto writeEvent = [&](const Event& event) {
        if (event.type == Event::Type::Gap && inRange(history.gap(event.item).at))
            lines.gap(history.gap(event.item));
        if (event.type != Event::Type::Open && event.type != Event::Type::Close)
            return;
        const Instance& instance = history.instance(event.item);
        const Instance::Reset& reset = instance.resets[resetsSeen[event.item]++];
        if (!lines.wants(instance.machine) || !inRange(reset.at))
            return;
        if (reset.open)
            lines.open(event.item, reset.top);
        else if (!reset.lost)
            lines.close(event.item, reset.at);
    };
    for (Index position = from.position; position <= to.position; ++position) {
        for (; nextEvent < history.events().size() && history.event(nextEvent).position <= position;
             ++nextEvent)
            writeEvent(history.event(nextEvent));
        if (position < to.position && lines.wants(machineOf(history, position)))
            lines.transition(position);
        if (lines.text.size() >= kPieceSize) {
            if (!write(lines.text))
                return;
            lines.text.clear();
        }
    }
    lines.now(to);
    write(lines.text);
}

} // namespace inspector
