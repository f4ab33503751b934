#include "formats/json_lines_writer.h"

#include "formats/json_lines_text.h"
#include "history/queries.h"
#include "history/shared_clock.h"

#include <deque>
#include <map>
#include <utility>

namespace inspector {
namespace {

/// Writes one run's items in their order, one at a time.
class RunWriter {
public:
    RunWriter(const History& history, const std::optional<std::string>& machine, const GraphFilter& filter,
              const JsonLinesText::Numbers& used, int64_t offsetNs, std::string& text)
        : m_history(history), m_machine(machine), m_lines(history, used, offsetNs, text),
          m_offsetNs(offsetNs), m_from(filter.fromNs ? momentAt(history, *filter.fromNs - 1) : When{{0, -1}}),
          m_to(momentAt(history, filter.toNs.value_or(kMaxNs))), m_reached(m_from),
          m_resetsSeen(history.instances().size()) {
        const auto isEarlier = [&](const auto& item) { return item.at.timeNs <= m_from.timeNs; };
        m_nextLine = history.log().countWhile(isEarlier);
        m_nextNote = std::ranges::count_if(history.remarks, isEarlier);
        for (Index index = 0; index < history.machines().size(); ++index) {
            if (wants(index))
                m_lines.machine(index);
        }
        for (Index index = 0; index < history.states().size(); ++index) {
            if (history.state(index).declared && wants(history.state(index).machine))
                m_lines.declare(index);
        }
        openInstances();
        findNext();
    }

    bool isDone() const { return m_next.source == Source::None; }
    /// On the clock that the run shares.
    int64_t nextTimeNs() const { return m_next.at.timeNs + m_offsetNs; }
    bool isAtGap() const {
        return m_next.source == Source::Event && m_history.event(m_nextEvent).type == Event::Type::Gap;
    }
    double progress() const { return m_reached.position / (m_history.transitions().size() + 1.0); }

    void writeNext() {
        m_reached.timeNs = m_next.at.timeNs;
        switch (m_next.source) {
        case Source::Event:
            writeEvent(m_history.event(m_nextEvent++));
            break;
        case Source::Detail: {
            const auto change = m_changes.extract(m_changes.begin());
            m_lines.changeDetail(change.mapped().instance, change.mapped().visit,
                                 m_history.detail(change.key()));
            break;
        }
        case Source::Line:
            m_lines.logLine(m_history.logLine(m_nextLine++));
            break;
        case Source::Note:
            m_lines.remark(m_history.remarks[m_nextNote++]);
            break;
        case Source::Transition:
            writeTransition(m_reached.position++);
            break;
        default:
            m_lines.now(m_to);
            m_wroteEnd = true;
            break;
        }
        findNext();
    }

    /// Those that are open at the moment reached.
    void openInstances() {
        for (Index instance = 0; instance < m_history.instances().size(); ++instance) {
            if (wants(m_history.instance(instance).machine) && isOpenAt(m_history, instance, m_reached))
                open(instance, topAt(m_history, instance, m_reached), m_reached);
        }
    }

    void writeFailure() {
        if ((m_history.failure || m_history.signal != 0) && m_to.timeNs >= m_history.now.timeNs)
            m_lines.failed();
    }

    void closeInstances() {
        for (Index instance = 0; instance < m_history.instances().size(); ++instance) {
            if (wants(m_history.instance(instance).machine) && isOpenAt(m_history, instance, m_to))
                m_lines.close(instance, {});
        }
    }

private:
    /// In the order in which the items of one moment are written.
    enum class Source : uint8_t { Event, Detail, Line, Note, Transition, End, None };
    struct Item {
        Moment at;
        Source source = Source::None;
    };
    struct Place {
        Index instance;
        Index visit;
    };

    bool wants(Index machine) const { return !m_machine || m_history.machine(machine).name == *m_machine; }

    const Instance::Reset& resetOf(const Event& event) const {
        return m_history.instance(event.item).resets[m_resetsSeen[event.item]];
    }

    /// One that no transition's lines include, such as a lazy `active`.
    bool standsAlone(const Callback& callback) const {
        return callback.transition == kNone && callback.at.timeNs > m_from.timeNs &&
               wants(m_history.instance(callback.instance).machine);
    }

    /// Skips the events that get no line, and returns the moment of the first that does.
    std::optional<Moment> nextEvent() {
        for (; m_nextEvent < m_history.events().size(); ++m_nextEvent) {
            const Event& event = m_history.event(m_nextEvent);
            if (event.type == Event::Type::Gap && m_history.gap(event.item).at.timeNs > m_from.timeNs)
                return m_history.gap(event.item).at;
            if (event.type == Event::Type::Callback && standsAlone(m_history.callback(event.item)))
                return m_history.callback(event.item).at;
            if (event.type != Event::Type::Open && event.type != Event::Type::Close)
                continue;
            const Instance::Reset& reset = resetOf(event);
            if (wants(m_history.instance(event.item).machine) && reset.at.timeNs > m_from.timeNs &&
                !reset.lost)
                return Moment{event.position, reset.at.timeNs};
            ++m_resetsSeen[event.item];
        }
        return std::nullopt;
    }

    void findNext() {
        m_next = {m_to, m_wroteEnd ? Source::None : Source::End};
        if (const Index position = m_reached.position; position < m_to.position)
            m_next = {{position, m_history.transition(position).timeNs}, Source::Transition};
        const auto offer = [&](Moment at, Source source) {
            if (at.position <= m_reached.position && at.timeNs <= m_to.timeNs &&
                (at.timeNs <= m_next.at.timeNs || m_next.source >= Source::Transition))
                m_next = {at, source};
        };
        if (m_nextNote < m_history.remarks.size())
            offer(m_history.remarks[m_nextNote].at, Source::Note);
        if (m_nextLine < m_history.log().size())
            offer(m_history.logLine(m_nextLine).at, Source::Line);
        if (!m_changes.empty())
            offer(m_history.detail(m_changes.begin()->first).at, Source::Detail);
        if (const std::optional<Moment> at = nextEvent())
            offer(*at, Source::Event);
    }

    void writeEvent(const Event& event) {
        if (event.type == Event::Type::Gap)
            return m_lines.gap(m_history.gap(event.item));
        if (event.type == Event::Type::Callback) {
            const Callback& callback = m_history.callback(event.item);
            return m_lines.callback(callback.instance, callback.at.frame,
                                    {.state = callback.state, .kind = callback.kind, .derived = false});
        }
        const Instance::Reset& reset = resetOf(event);
        ++m_resetsSeen[event.item];
        if (reset.open)
            open(event.item, reset.top, reset.at);
        else
            m_lines.close(event.item, reset.at);
    }

    void writeTransition(Index index) {
        if (!wants(machineOf(m_history, index)))
            return;
        const std::vector<Index> entered =
            m_history.details().empty() ? std::vector<Index>() : changeOf(m_history, index).entered;
        m_lines.transition(index, entered);
        planChanges(m_history.transition(index).instance, entered, whenOf(m_history, index));
    }

    void open(Index instance, Index top, const When& at) {
        m_lines.open(instance, top, at);
        planChanges(instance, visitsOf(m_history, top), at);
    }

    /// The visits have been written with the details that they had `at` that moment.
    void planChanges(Index instance, const std::vector<Index>& visits, Moment at) {
        for (const Index visit : visits) {
            for (Index index = m_history.visit(visit).detail; index != kNone;) {
                const Detail& detail = m_history.detail(index);
                if (detail.earlier == kNone || happenedBy(detail.at, at))
                    break;
                m_changes[std::exchange(index, detail.earlier)] = {instance, visit};
            }
        }
    }

    const History& m_history;
    const std::optional<std::string>& m_machine;
    JsonLinesText m_lines;
    int64_t m_offsetNs;
    /// The last moment before the range, the last in it, and how far the lines have come.
    When m_from;
    When m_to;
    When m_reached;

    Item m_next;
    Index m_nextEvent = 0;
    Index m_nextLine = 0;
    size_t m_nextNote = 0;
    bool m_wroteEnd = false;
    /// By instance.
    std::vector<Index> m_resetsSeen;
    /// By Detail: those that are still to be written, of the visits written so far.
    std::map<Index, Place> m_changes;
};

void countNumbers(const History& history, JsonLinesText::Numbers& used) {
    for (const Machine& machine : history.machines()) {
        uint32_t highest = 0;
        for (const Index instance : machine.instances)
            highest = std::max(highest, history.instance(instance).ordinal);
        used[machine.name] += highest;
    }
}

/// Merges the runs' lines by time. Calls `flush` with how much is done, and stops if that returns false.
bool writeTogether(std::deque<RunWriter>& writers, const std::string& text,
                   const std::function<bool(double)>& flush) {
    constexpr size_t kPieceSize = 1 << 16;
    for (;;) {
        RunWriter& first = *std::ranges::min_element(writers, {}, [](const RunWriter& writer) {
            return writer.isDone() ? INT64_MAX : writer.nextTimeNs();
        });
        if (first.isDone())
            return true;
        const bool isGap = first.isAtGap();
        first.writeNext();
        // A reader starts every instance afresh at a gap, also those of the other runs.
        for (RunWriter& other : writers) {
            if (isGap && &other != &first)
                other.openInstances();
        }
        if (text.size() >= kPieceSize && !flush(first.progress()))
            return false;
    }
}

} // namespace

void writeJsonLines(const std::vector<HistoryPtr>& runs, const std::optional<std::string>& machine,
                    const GraphFilter& filter, const std::function<bool(std::string_view, double)>& write) {
    const std::vector<RunPlace> places = placeRuns(runs);
    std::map<size_t, std::vector<size_t>> groups;
    for (size_t run = 0; run < runs.size(); ++run)
        groups[places[run].group].push_back(run);

    JsonLinesText::Numbers used;
    std::string text;
    size_t groupsDone = 0;
    double done = 0;
    const auto flush = [&](double part) {
        done = std::max(done, (static_cast<double>(groupsDone) + part) / static_cast<double>(groups.size()));
        return write(std::exchange(text, {}), done);
    };
    for (const auto& [first, members] : groups) {
        std::deque<RunWriter> writers;
        for (const size_t run : members) {
            writers.emplace_back(*runs[run], machine, filter, used, places[run].offsetNs, text);
            countNumbers(*runs[run], used);
        }
        if (!writeTogether(writers, text, flush))
            return;
        for (RunWriter& writer : writers) {
            writer.writeFailure();
            if (groupsDone + 1 < groups.size())
                writer.closeInstances();
        }
        if (!flush(1))
            return;
        ++groupsDone;
    }
}

} // namespace inspector
