#include "analysis/verdict.h"

namespace inspector {

bool Verdict::passes() const {
    for (const std::vector<Finding>& run : findings) {
        if (std::ranges::any_of(run, [&](const Finding& finding) { return fails(finding); }))
            return false;
    }
    return !states.fallsShort() && !edges.fallsShort();
}

Verdict checkRuns(const std::vector<HistoryPtr>& histories, const CheckOptions& options) {
    Verdict verdict{.strict = options.strict,
                    .coverage = coverageOf(histories, options.flow ? *options.flow : Flow()),
                    .states = {.noun = "state", .minimumPercent = options.minStatePercent},
                    .edges = {.noun = "edge", .minimumPercent = options.minEdgePercent}};
    for (const HistoryPtr& history : histories)
        verdict.findings.push_back(findingsOf(*history, options.flow));
    for (const Coverage& machine : verdict.coverage) {
        verdict.states.total += machine.states;
        verdict.states.covered += machine.states - machine.missedStates.size();
        verdict.edges.total += machine.edges;
        verdict.edges.covered += machine.edges - machine.missedEdges.size();
    }
    return verdict;
}

} // namespace inspector
