#include "formats/json_lines_writer.h"

#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

#include <map>
#include <utility>

namespace inspector {
namespace {

constexpr size_t kPieceSize = 1 << 16;

/// By machine: how many instance numbers the earlier runs used.
using Offsets = std::map<std::string, uint64_t>;

class Lines {
public:
    Lines(const History& history, const std::optional<std::string>& machine, Offsets& offsets)
        : m_history(history), m_machine(machine), m_offsets(offsets) {
        for (const State& state : history.states())
            m_names.push_back(jsonString(state.ownName));
    }

    std::string text;

    bool wants(Index machine) const { return !m_machine || m_history.machine(machine).name == *m_machine; }

    void declarations() {
        for (Index index = 0; index < m_history.machines().size(); ++index) {
            const Machine& machine = m_history.machine(index);
            if (!wants(index) || (machine.shape == Shape::Stack && machine.home.machine == kNone))
                continue;
            begin("machine");
            member("machine", jsonString(machine.name));
            member("shape", jsonString(nameOf(machine.shape)));
            parent(machine.home, kNone);
            end();
        }
        for (Index index = 0; index < m_history.states().size(); ++index) {
            const State& state = m_history.state(index);
            if (!state.declared || !wants(state.machine))
                continue;
            begin("declare");
            member("machine", jsonString(m_history.machine(state.machine).name));
            member("state", jsonString(state.name));
            end();
        }
    }

    void transition(Index index) {
        const Transition& made = m_history.transition(index);
        begin("transition", made.instance, made.frame);
        if (const std::optional<int64_t> timeNs = reportedTime(m_history, index))
            member("time_ns", std::to_string(*timeNs));
        // In a stack, "replace" would say that the top is new, which a set does not promise.
        if (made.kind != TransitionKind::Replace ||
            m_history.machineOfInstance(made.instance).shape != Shape::Set)
            member("kind", jsonString(nameOf(made.kind)));
        stack(made.after);
        const bool hasDetails = !m_history.details().empty();
        const std::vector<Index> entered =
            hasDetails ? changeOf(m_history, index).entered : std::vector<Index>();
        topDetail(made.after, entered, whenOf(m_history, index));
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
        end();
        for (const CallbackView& callback : callbacksOf(m_history, index)) {
            begin("lifecycle", made.instance, made.frame);
            member("state", m_names[callback.state]);
            member("callback", jsonString(nameOf(callback.kind)));
            member("derived", callback.derived ? "true" : "false");
            end();
        }
        otherDetails(made.instance, made.after, entered, whenOf(m_history, index));
    }

    /// An instance's first transition opens it too, so most need no line for that.
    void open(Index instance, Index top, const When& at) {
        const Instance& opened = m_history.instance(instance);
        if (top != kNone || opened.transitions.empty()) {
            begin("open", instance, kUnknown);
            stack(top);
            const std::vector<Index> visits = visitsOf(m_history, top);
            topDetail(top, visits, at);
            end();
            otherDetails(instance, top, visits, at);
        }
        const Home& usual = m_history.machine(opened.machine).home;
        if (opened.home.machine != kNone &&
            (opened.home != usual || m_history.machine(usual.machine).instancesOpened > 1)) {
            begin("machine", instance, kUnknown);
            parent(opened.home, opened.parent);
            end();
        }
    }

    /// Writes the log lines, notes and changes of details that come by `limit`, in their order. It stops
    /// early when `text` holds a whole piece.
    void textsUntil(Moment limit) {
        const auto orderOf = [](const When& at) { return std::pair(at.position, at.timeNs); };
        constexpr std::pair kNever(kNone, kMaxNs);
        for (;;) {
            const auto line =
                m_nextLine < m_history.log().size() ? orderOf(m_history.logLine(m_nextLine).at) : kNever;
            const auto note =
                m_nextNote < m_history.remarks.size() ? orderOf(m_history.remarks[m_nextNote].at) : kNever;
            const auto change =
                m_changes.empty() ? kNever : orderOf(m_history.detail(m_changes.begin()->first).at);
            const auto first = std::min({line, note, change});
            if (first > std::pair(limit.position, limit.timeNs) || text.size() >= kPieceSize)
                return;
            if (first == change)
                nextDetail();
            else if (first == line)
                logLine(m_history.logLine(m_nextLine++));
            else
                remark(m_history.remarks[m_nextNote++]);
        }
    }

    void skipTextsUntil(int64_t timeNs) {
        m_nextLine =
            m_history.log().countWhile([&](const LogLine& line) { return line.at.timeNs <= timeNs; });
        m_nextNote = std::ranges::count_if(m_history.remarks,
                                           [&](const Remark& note) { return note.at.timeNs <= timeNs; });
    }

    void close(Index instance, std::optional<When> at = {}) {
        begin("close", instance, kUnknown);
        if (at)
            stamp(*at);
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

    void failed() {
        begin("failed");
        if (m_history.failure)
            member("message", jsonString(*m_history.failure));
        if (m_history.signal != 0 || !m_history.failure)
            member("signal", std::to_string(m_history.signal));
        end();
    }

    /// Closes the instances still open at `last`. The next run's instances get numbers after this run's.
    void endRun(Moment last) {
        for (Index instance = 0; instance < m_history.instances().size(); ++instance) {
            if (wants(m_history.instance(instance).machine) && isOpenAt(m_history, instance, last))
                close(instance);
        }
        for (const Machine& machine : m_history.machines()) {
            uint32_t highest = 0;
            for (const Index instance : machine.instances)
                highest = std::max(highest, m_history.instance(instance).ordinal);
            m_offsets[machine.name] += highest;
        }
    }

private:
    struct Place {
        Index instance;
        Index visit;
    };

    void logLine(const LogLine& line) {
        begin(line.source == LogLine::Source::Input ? "input" : "log");
        textStamp(line.at);
        if (line.source == LogLine::Source::StandardOutput || line.source == LogLine::Source::StandardError)
            member("stream", jsonString(nameOf(line.source)));
        if (line.droppedBefore > 0)
            member("dropped", std::to_string(line.droppedBefore));
        member("text", jsonString(line.text));
        end();
    }

    void remark(const Remark& note) {
        begin("note");
        textStamp(note.at);
        member("text", jsonString(note.text));
        end();
    }

    /// For the line that brings `visits` onto the stack.
    void topDetail(Index top, const std::vector<Index>& visits, const When& at) {
        if (visits.empty() || visits.back() != m_history.layer(top).visit)
            return;
        if (const std::string_view detail = detailAt(m_history, visits.back(), at); !detail.empty())
            member("detail", jsonString(detail));
    }

    /// After that line: writes the details of the lower ones, and plans the changes of all.
    void otherDetails(Index instance, Index top, const std::vector<Index>& visits, const When& at) {
        for (const Index visit : visits) {
            const std::string_view first = detailAt(m_history, visit, at);
            if (!first.empty() && visit != m_history.layer(top).visit)
                detail({instance, visit}, top, first, {});
            for (Index later = m_history.visit(visit).detail;
                 later != kNone && m_history.detail(later).earlier != kNone &&
                 !happenedBy(m_history.detail(later).at, at);
                 later = m_history.detail(later).earlier)
                m_changes[later] = {instance, visit};
        }
    }

    void nextDetail() {
        const auto [index, place] = *m_changes.begin();
        m_changes.erase(index);
        const Detail& change = m_history.detail(index);
        detail(place, topAt(m_history, place.instance, change.at), change.text, change.at);
    }

    void detail(Place place, Index top, std::string_view detail, const std::optional<When>& at) {
        const std::vector<Index> visits = visitsOf(m_history, top);
        begin("detail", place.instance, kUnknown);
        if (at)
            textStamp(*at);
        member("layer", std::to_string(std::ranges::find(visits, place.visit) - visits.begin()));
        member("detail", jsonString(detail));
        end();
    }

    void begin(std::string_view type) { text.append("{\"type\": \"").append(type) += '"'; }
    void member(std::string_view key, std::string_view json) {
        text.append(", \"").append(key).append("\": ") += json;
    }
    void end() { text += "}\n"; }

    void begin(std::string_view type, Index instance, int64_t frame) {
        begin(type);
        member("machine", jsonString(m_history.machineOfInstance(instance).name));
        member("instance", numberOf(instance));
        if (const std::string& label = m_history.instance(instance).label; !label.empty())
            member("label", jsonString(label));
        if (frame != kUnknown)
            member("frame", std::to_string(frame));
    }

    std::string numberOf(Index instance) {
        return std::to_string(m_offsets[m_history.machineOfInstance(instance).name] +
                              m_history.instance(instance).ordinal);
    }

    void parent(const Home& home, Index instance) {
        if (home.machine == kNone)
            return;
        member("parent", "{\"machine\": " + jsonString(m_history.machine(home.machine).name));
        if (instance != kNone)
            member("instance", numberOf(instance));
        member("state", jsonString(home.state) + '}');
    }

    /// Times that were moved onto the history's axis would not fit among those that the source gave.
    bool hasOwnTimes() const { return m_history.clock == Clock::Time && m_history.reportedTimes().empty(); }

    void stamp(When at) {
        if (at.frame != kUnknown)
            member("frame", std::to_string(at.frame));
        if (hasOwnTimes())
            member("time_ns", std::to_string(at.timeNs));
    }

    /// Where the source's times are not the history's, it goes by those of the nearest transition.
    void textStamp(const When& at) {
        stamp(at);
        if (hasOwnTimes() || m_history.clock != Clock::Time || m_history.transitions().empty())
            return;
        const Index nearest = std::max<Index>(at.position, 1) - 1;
        const int64_t sinceNs = at.timeNs - m_history.transition(nearest).timeNs;
        const std::optional<int64_t> reportedNs = reportedTime(m_history, nearest);
        if (reportedNs && *reportedNs < INT64_MAX - kMaxNs && *reportedNs + sinceNs >= 0)
            member("time_ns", std::to_string(*reportedNs + sinceNs));
    }

    void stack(Index top) {
        std::vector<std::string> names;
        for (const Index visit : visitsOf(m_history, top))
            names.push_back(m_names[m_history.visit(visit).state]);
        member("stack", '[' + joined(names, ", ") + ']');
    }

    const History& m_history;
    const std::optional<std::string>& m_machine;
    Offsets& m_offsets;
    std::vector<std::string> m_names;
    Index m_nextLine = 0;
    size_t m_nextNote = 0;
    /// By Detail: those that are still to be written, of the visits written so far.
    std::map<Index, Place> m_changes;
};

/// Calls `flush` with the position reached, and stops if that returns false.
bool writeRun(const History& history, const GraphFilter& filter, Lines& lines,
              const std::function<bool(Index)>& flush) {
    const When from = filter.fromNs ? momentAt(history, *filter.fromNs - 1) : When{{0, -1}};
    const When to = momentAt(history, filter.toNs.value_or(kMaxNs));
    const auto inRange = [&](When at) { return at.timeNs > from.timeNs && at.timeNs <= to.timeNs; };
    lines.declarations();
    for (Index instance = 0; instance < history.instances().size(); ++instance) {
        if (lines.wants(history.instance(instance).machine) && isOpenAt(history, instance, from))
            lines.open(instance, topAt(history, instance, from), from);
    }

    std::vector<Index> resetsSeen(history.instances().size());
    Index nextEvent = 0;
    bool stopped = false;
    const auto writeTexts = [&](Index position, int64_t timeNs) {
        const Moment limit{position, std::min(timeNs, to.timeNs)};
        for (lines.textsUntil(limit); !stopped && lines.text.size() >= kPieceSize; lines.textsUntil(limit))
            stopped = !flush(position);
    };
    lines.skipTextsUntil(from.timeNs);
    const auto writeEvent = [&](const Event& event) {
        if (event.type == Event::Type::Gap && inRange(history.gap(event.item).at)) {
            writeTexts(event.position, history.gap(event.item).fromNs);
            lines.gap(history.gap(event.item));
        }
        if (event.type != Event::Type::Open && event.type != Event::Type::Close)
            return;
        const Instance& instance = history.instance(event.item);
        const Instance::Reset& reset = instance.resets[resetsSeen[event.item]++];
        if (!lines.wants(instance.machine) || !inRange(reset.at))
            return;
        writeTexts(event.position, reset.at.timeNs);
        if (reset.open)
            lines.open(event.item, reset.top, reset.at);
        else if (!reset.lost)
            lines.close(event.item, reset.at);
    };
    for (Index position = from.position; position <= to.position; ++position) {
        while (nextEvent < history.events().size() && history.event(nextEvent).position <= position)
            writeEvent(history.event(nextEvent++));
        writeTexts(position, kMaxNs);
        if (stopped)
            return false;
        if (position < to.position && lines.wants(machineOf(history, position)))
            lines.transition(position);
    }
    lines.now(to);
    if ((history.failure || history.ending == Ending::Crashed) && to.timeNs >= history.now.timeNs)
        lines.failed();
    return true;
}

} // namespace

void writeJsonLines(const std::vector<HistoryPtr>& runs, const std::optional<std::string>& machine,
                    const GraphFilter& filter, const std::function<bool(std::string_view, double)>& write) {
    Offsets offsets;
    for (size_t run = 0; run < runs.size(); ++run) {
        const History& history = *runs[run];
        Lines lines(history, machine, offsets);
        const auto flush = [&](Index position) {
            const double part = position / (history.transitions().size() + 1.0);
            return write(std::exchange(lines.text, {}),
                         (static_cast<double>(run) + part) / static_cast<double>(runs.size()));
        };
        if (!writeRun(history, filter, lines, flush))
            return;
        if (run + 1 < runs.size())
            lines.endRun(filter.toNs ? momentAt(history, *filter.toNs) : history.now);
        if (!flush(history.transitions().size()))
            return;
    }
}

} // namespace inspector
