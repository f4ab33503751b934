#include "analysis/coverage.h"

#include "base/spelling.h"
#include "history/queries.h"
#include "words/labels.h"

namespace inspector {
namespace {

bool hasMachine(const std::vector<HistoryPtr>& histories, const std::string& name) {
    return std::ranges::any_of(histories,
                               [&](const HistoryPtr& run) { return findMachine(*run, name) != kNone; });
}

Coverage machineCoverage(const std::vector<HistoryPtr>& histories, const Flow& flow,
                         const std::string& name) {
    Graph graph = buildGraph(histories, name);
    applyFlow(graph, flow, histories);
    FlowMachine expected = flow.machines.contains(name) ? flow.machines.at(name) : FlowMachine();
    Coverage coverage{graph.machine, graph.nodes.size()};
    coverage.edges = expected.transitions ? expected.transitions->size() : 0;
    std::vector<bool> hasWayOut(graph.nodes.size(), graph.shape == Shape::Set);
    // A parent is judged by the states in it.
    for (const GraphNode& node : graph.nodes) {
        if (node.parent != kNone)
            hasWayOut[node.parent] = true;
    }
    for (const GraphEdge& edge : graph.edges) {
        if (edge.status == GraphStatus::Expected)
            coverage.missedEdges.push_back(flowEdgeOf(graph, edge));
        if (edge.from != kNone && edge.from != edge.to && !edge.forced)
            hasWayOut[edge.from] = true;
    }
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
        const GraphNode& node = graph.nodes[index];
        if (node.visits == 0)
            coverage.missedStates.push_back(node.name);
        else if (!hasWayOut[index] && !expected.states[node.name].final)
            coverage.deadEnds.push_back(node.name);
    }
    return coverage;
}

} // namespace

std::vector<Coverage> coverageOf(const std::vector<HistoryPtr>& histories, const Flow& flow) {
    std::vector<std::string> names = machineNames(histories);
    for (const auto& [name, machine] : flow.machines) {
        if (!hasMachine(histories, name))
            names.push_back(name);
    }
    std::vector<Coverage> coverage;
    coverage.reserve(names.size());
    for (const std::string& name : names)
        coverage.push_back(machineCoverage(histories, flow, name));
    return coverage;
}

std::vector<std::string> suspectNames(const std::vector<HistoryPtr>& histories, const Flow& flow) {
    const std::vector<std::string> machines = machineNames(histories);
    // Each suggestion looks at every machine.
    constexpr size_t kMostSuggestions = 20;
    size_t unknown = 0;
    std::vector<std::string> remarks;
    for (const auto& [name, machine] : flow.machines) {
        if (!hasMachine(histories, name)) {
            remarks.push_back("No run has it: " + (++unknown <= kMostSuggestions
                                                       ? unknownName("machine", name, machines)
                                                       : unknownName("machine", name, {})));
            continue;
        }
        Graph graph = buildGraph(histories, name);
        std::vector<std::string> known;
        known.reserve(graph.nodes.size());
        for (const GraphNode& node : graph.nodes)
            known.push_back(node.name);
        applyFlow(graph, flow, histories);
        NearMisses nearMisses(known);
        for (size_t node = known.size(); node < graph.nodes.size(); ++node) {
            const std::string& state = graph.nodes[node].name;
            if (const std::optional<std::string> meant = nearMisses.of(state))
                remarks.push_back("No run of " + jsonString(name) +
                                  " has it: " + unknownName("state", state, {*meant}));
        }
    }
    return remarks;
}

} // namespace inspector
