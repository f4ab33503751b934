#include "analysis/coverage.h"

#include "base/spelling.h"
#include "words/labels.h"

namespace inspector {
namespace {

Coverage coverageOf(const Graph& graph, const FlowMachine& expected) {
    Coverage coverage{graph.machine, graph.nodes.size()};
    coverage.edges = expected.transitions ? expected.transitions->size() : 0;
    std::vector<bool> hasWayOut(graph.nodes.size());
    for (const GraphEdge& edge : graph.edges) {
        if (edge.status == GraphStatus::Expected)
            coverage.missedEdges.push_back(flowEdgeOf(graph, edge));
        if (edge.from != kNone && edge.from != edge.to && !edge.forced)
            hasWayOut[edge.from] = true;
    }
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
        const GraphNode& node = graph.nodes[index];
        const auto state = expected.states.find(node.name);
        if (node.visits == 0)
            coverage.missedStates.push_back(node.name);
        else if (!hasWayOut[index] && (state == expected.states.end() || !state->second.final))
            coverage.deadEnds.push_back(node.name);
    }
    return coverage;
}

} // namespace

std::vector<Coverage> coverageOf(const std::vector<HistoryPtr>& histories, const Flow& flow) {
    std::vector<std::string> names = machineNames(histories);
    for (const auto& [name, machine] : flow.machines) {
        if (std::find(names.begin(), names.end(), name) == names.end())
            names.push_back(name);
    }
    std::vector<Coverage> coverage;
    for (const std::string& name : names) {
        Graph graph = buildGraph(histories, name);
        applyFlow(graph, flow, histories);
        const auto expected = flow.machines.find(name);
        coverage.push_back(
            coverageOf(graph, expected == flow.machines.end() ? FlowMachine() : expected->second));
    }
    return coverage;
}

std::vector<std::string> suspectNames(const std::vector<HistoryPtr>& histories, const Flow& flow) {
    const std::vector<std::string> machines = machineNames(histories);
    std::vector<std::string> remarks;
    for (const auto& [name, machine] : flow.machines) {
        if (std::find(machines.begin(), machines.end(), name) == machines.end()) {
            remarks.push_back("No run has it: " + unknownName("machine", name, machines));
            continue;
        }
        Graph graph = buildGraph(histories, name);
        std::vector<std::string> known;
        known.reserve(graph.nodes.size());
        for (const GraphNode& node : graph.nodes)
            known.push_back(node.name);
        applyFlow(graph, flow, histories);
        for (size_t node = known.size(); node < graph.nodes.size(); ++node) {
            const std::string& state = graph.nodes[node].name;
            if (isNearMiss(state, nearestName(state, known)))
                remarks.push_back("No run of " + jsonString(name) +
                                  " has it: " + unknownName("state", state, known));
        }
    }
    return remarks;
}

} // namespace inspector
