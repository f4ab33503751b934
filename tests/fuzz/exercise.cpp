#include "exercise.h"

#include "analysis/comparison.h"
#include "analysis/coverage.h"
#include "analysis/findings.h"
#include "formats/json_lines_writer.h"
#include "formats/recording_part.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "history/state_map.h"

#include <cstdlib>

namespace testing {

using namespace inspector;

void exercise(const HistoryPtr& history) {
    for (Index transition = 0; transition < history->transitions().size(); ++transition) {
        const Transition& made = history->transition(transition);
        const When at = whenOf(*history, transition);
        if (topAt(*history, made.instance, at) != made.after && history->gaps().empty())
            std::abort();
        layersOf(*history, dispatchAt(*history, made.instance, at));
        watchesAt(*history, made.instance, at);
        pendingRequestsAt(*history, made.instance, at);
        returnedIdAt(*history, made.instance, at);
        occupancyAt(*history, machineOf(*history, transition), at);
    }
    for (Index instance = 0; instance < history->instances().size(); ++instance)
        barsBetween(*history, instance, 0, kMaxNs, kFrameNs);
    for (const std::string& machine : machineNames({history})) {
        for (const GraphFilter& filter : {GraphFilter(), GraphFilter{.fromNs = history->now.timeNs / 2}}) {
            const Graph graph = buildGraph({history}, machine, filter);
            if (makeStateMap(graph).order.size() != graph.nodes.size())
                std::abort();
        }
    }

    auto flow = std::make_shared<Flow>(learnFlow({history}));
    flow->rules["empty"].severity = Severity::Warning;
    for (const Finding& finding : findingsOf(*history, flow)) {
        if (finding.rule == "unexpected-transition" || finding.rule == "input-leak" ||
            finding.rule == "not-paused")
            std::abort();
    }
    coverageOf({history}, *flow);
    for (const MachineComparison& machine : compareRuns(history, history)) {
        if (machine.differs())
            std::abort();
    }
    writeJsonLines({history}, std::nullopt, {}, [](std::string_view, double) { return true; });
}

void exerciseParts(std::string_view records) {
    HistoryBuilder whole;
    if (whole.add(records))
        return;
    const int64_t endNs = whole.history().now.timeNs;
    for (const int64_t toNs : {endNs - endNs / 4, kMaxNs}) {
        RecordingPart cutter(endNs / 2, toNs, {});
        std::string part;
        cutter.add(records, part);
        if (HistoryBuilder again; !cutter.finish(part) && again.add(part))
            std::abort();
    }
}

} // namespace testing
