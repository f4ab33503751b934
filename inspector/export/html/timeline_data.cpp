#include "export/html/timeline_data.h"

#include "export/html/log_data.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "history/shared_clock.h"
#include "words/labels.h"

namespace inspector {
namespace {

using Json = nlohmann::ordered_json;

/// Past these the timeline is sampled or cut short, and says so: the page must stay small enough to send.
constexpr Index kMostTransitions = 60'000;
constexpr size_t kMostLanes = 200;
constexpr size_t kMostMarks = 500;
constexpr size_t kMostLogBytes = 2'000'000;

constexpr size_t kNumbersPerBar = 5;

class TimelineData {
public:
    TimelineData(const ExportContext& context, const DiagramPage& page,
                 const std::function<std::string(Index)>& colourName)
        : m_context(context), m_diagrams(page), m_colourName(colourName),
          m_places(placeRuns(context.histories)) {}

    Json make() {
        Json runs = Json::array();
        for (size_t run = 0; run < m_context.histories.size(); ++run)
            runs.push_back(runOf(run));
        return {
            {"runs", std::move(runs)}, {"states", std::move(m_states)}, {"details", std::move(m_details)}};
    }

private:
    int64_t fromNs(const History& history) const {
        return std::max(history.startNs, m_context.options.filter.fromNs.value_or(0));
    }
    int64_t toNs(const History& history) const {
        return std::min(history.now.timeNs, m_context.options.filter.toNs.value_or(INT64_MAX));
    }

    /// The rows above a nested state's bar tell the rest of its path.
    static std::string labelOf(const History& history, const State& state) {
        return history.machine(state.machine).shape == Shape::Nested ? std::string(unqualified(state.ownName))
                                                                     : state.shortName;
    }

    /// The index in the page's table of names with a detail, or -1.
    int64_t detailEntryOf(const History& history, const Bar& bar) {
        const std::string_view detail =
            detailAt(history, bar.visit, {kNone, std::min(bar.endNs, toNs(history))});
        if (detail.empty())
            return -1;
        const State& state = history.stateOfVisit(bar.visit);
        const std::pair names(shownName(withDetail(state.name, detail)),
                              shownName(withDetail(labelOf(history, state), detail)));
        const auto [found, isNew] = m_detailEntries.try_emplace(names, m_details.size());
        if (isNew)
            m_details.push_back({{"name", names.first}, {"label", names.second}});
        return found->second;
    }

    /// The index in the page's table of states, which the runs share.
    Index entryOf(const History& history, Index index) {
        const State& state = history.state(index);
        const std::string& machine = history.machine(state.machine).name;
        const auto [found, isNew] = m_entries.try_emplace({machine, state.name}, m_states.size());
        if (!isNew)
            return found->second;
        const QImage picture = imageOf(state.picture);
        m_states.push_back({{"name", shownName(state.name)},
                            {"label", shownName(labelOf(history, state))},
                            {"colour", m_colourName(state.colour)},
                            {"picture", picture.isNull() ? "" : dataUrlOf(picture).toStdString()}});
        return found->second;
    }

    /// Its bars are a flat list: state, row, visit number, begin and end for each. A set has a row for each
    /// member. If the history has details, a list beside it has each bar's.
    Json laneOf(const History& history, Index index, int64_t resolutionNs, int64_t offsetNs) {
        const Machine& machine = history.machineOfInstance(index);
        std::map<Index, Index> rows;
        // By row: its last visit, and where in `bars` that ends.
        std::map<Index, std::pair<Index, size_t>> ends;
        std::vector<int64_t> bars;
        std::vector<int64_t> details;
        for (const Bar& bar : barsBetween(history, index, fromNs(history), toNs(history), resolutionNs)) {
            const Visit& visit = history.visit(bar.visit);
            const Index row = machine.shape == Shape::Set
                                  ? rows.try_emplace(visit.state, rows.size()).first->second
                                  : bar.depth;
            // A member's depth changes when another closes, which is no reason to break its bar.
            const auto& [lastVisit, lastEnd] = ends.try_emplace(row, kNone, 0).first->second;
            if (machine.shape == Shape::Set && lastVisit == bar.visit) {
                bars[lastEnd] = bar.endNs + offsetNs;
                if (!details.empty())
                    details[lastEnd / kNumbersPerBar] = detailEntryOf(history, bar);
                continue;
            }
            bars.insert(bars.end(), {entryOf(history, visit.state), row, visit.number, bar.beginNs + offsetNs,
                                     bar.endNs + offsetNs});
            if (!history.details().empty())
                details.push_back(detailEntryOf(history, bar));
            ends[row] = {bar.visit, bars.size() - 1};
        }
        return {{"name", shownName(instanceText(history, index))},
                {"visit", machine.shape == Shape::Set ? "opening" : "visit"},
                {"bars", bars},
                {"details", details}};
    }

    Json logOf(const History& history, int64_t offsetNs) const {
        const ExportOptions& options = m_context.options;
        return logData(
            history,
            {.fromNs = options.filter.fromNs.value_or(0),
             .toNs = toNs(history),
             .offsetNs = offsetNs,
             .machine = options.machine ? findMachine(history, *options.machine) : mainMachine(history),
             .mostBytes = std::max<size_t>(kMostLogBytes / m_context.histories.size(), 20'000)});
    }

    Json runOf(size_t run) {
        const History& history = *m_context.histories[run];
        const int64_t offsetNs = m_places[run].offsetNs;
        std::vector<Index> instances;
        for (Index i = 0; i < history.instances().size(); ++i) {
            if (m_context.includes(history.machineOfInstance(i).name))
                instances.push_back(i);
        }
        // Every machine's first instance comes before any machine's second.
        std::ranges::stable_sort(instances, {}, [&](Index i) { return history.instance(i).ordinal; });
        const size_t all = instances.size();
        instances.resize(std::min(all, kMostLanes));

        const auto allowed =
            std::max<int64_t>(kMostTransitions / static_cast<int64_t>(m_context.histories.size()), 2000);
        const int64_t held =
            int64_t{momentAt(history, toNs(history)).position} - momentAt(history, fromNs(history)).position;
        const int64_t samples = std::max<int64_t>(allowed / std::max<int64_t>(std::ssize(instances), 1), 1);
        const int64_t resolutionNs = held <= allowed ? 0 : (toNs(history) - fromNs(history)) / samples + 1;
        Json lanes = Json::array();
        for (const Index instance : instances)
            lanes.push_back(laneOf(history, instance, resolutionNs, offsetNs));

        std::vector<std::string> remarks;
        if (resolutionNs > 0)
            remarks.push_back("Visits shorter than " + formatDuration(resolutionNs, history.clock) +
                              " may be missing; a shorter time range keeps them all.");
        if (instances.size() < all)
            remarks.push_back("The first " + formatCount(kMostLanes) + " of " + countOf(all, "instance") +
                              " are shown.");
        Json marks = Json::array();
        for (const Finding& finding : m_diagrams.findings[run]) {
            if (!finding.marked)
                continue;
            const std::vector<When> times = occurrencesOf(finding, m_context);
            for (size_t i = 0; i < times.size() && (i == 0 || marks.size() < kMostMarks); ++i) {
                marks.push_back({{"ns", times[i].timeNs + offsetNs},
                                 {"severity", nameOf(finding.severity)},
                                 {"rule", finding.rule},
                                 {"message", shownName(finding.message)}});
            }
        }
        constexpr const char* kClocks[] = {"order", "frames", "time"};
        return {{"name", shownName(history.game.name)},
                {"ending", nameOf(history.ending)},
                {"clock", kClocks[static_cast<int>(history.clock)]},
                {"group", m_places[run].group},
                {"offset", offsetNs},
                {"from", fromNs(history) + offsetNs},
                {"to", toNs(history) + offsetNs},
                {"log", logOf(history, offsetNs)},
                {"remark", joined(remarks, " ")},
                {"marks", std::move(marks)},
                {"lanes", std::move(lanes)}};
    }

    const ExportContext& m_context;
    const DiagramPage& m_diagrams;
    const std::function<std::string(Index)>& m_colourName;
    std::vector<RunPlace> m_places;
    std::map<std::pair<std::string, std::string>, Index> m_detailEntries;
    Json m_details = Json::array();
    std::map<std::pair<std::string, std::string>, Index> m_entries;
    Json m_states = Json::array();
};

} // namespace

Json timelineData(const ExportContext& context, const DiagramPage& page,
                  const std::function<std::string(Index)>& colourName) {
    return TimelineData(context, page, colourName).make();
}

std::vector<When> occurrencesOf(const Finding& finding, const ExportContext& context) {
    if (!finding.machine.empty() && !context.includes(finding.machine))
        return {};
    const GraphFilter& filter = context.options.filter;
    std::vector<When> chosen;
    for (const When& at : finding.occurrences) {
        if (at.timeNs >= filter.fromNs.value_or(0) && at.timeNs <= filter.toNs.value_or(INT64_MAX))
            chosen.push_back(at);
    }
    return chosen;
}

} // namespace inspector
