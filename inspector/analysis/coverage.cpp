#include "analysis/coverage.h"

#include <set>

namespace inspector {
namespace {

Coverage machineCoverage(const std::vector<HistoryPtr>& histories, const Flow& flow,
                         const std::string& name) {
    Graph graph = buildGraph(histories, name);
    FlowMachine expected = flow.machines.contains(name) ? flow.machines.at(name) : FlowMachine();
    const std::set<FlowEdge> taken = takenEdges(graph, expected);
    applyFlow(graph, flow, histories);
    Coverage coverage{graph.machine, graph.nodes.size()};
    coverage.edges = expected.transitions ? expected.transitions->size() : 0;
    const FlowEdges listed = expected.transitions.value_or(FlowEdges());
    // The graph has no arrows for the edges that have a wildcard.
    std::set<std::optional<std::string>> leadAnywhere;
    std::set<std::optional<std::string>> reachedFromAnywhere;
    for (const FlowEdge& edge : listed) {
        if (!taken.contains(edge))
            coverage.missedEdges.push_back(edge);
        if (expected.isWildcard(edge.from))
            reachedFromAnywhere.insert(edge.to);
        else if (expected.isWildcard(edge.to))
            leadAnywhere.insert(edge.from);
    }
    const auto hasListedWayOut = [&](const std::string& state) {
        return leadAnywhere.contains(state) || reachedFromAnywhere.size() > reachedFromAnywhere.count(state);
    };
    std::vector<bool> hasWayOut(graph.nodes.size(), graph.shape == Shape::Set);
    // A parent is judged by the states in it.
    for (const GraphNode& node : graph.nodes) {
        if (node.parent != kNone)
            hasWayOut[node.parent] = true;
    }
    for (const GraphEdge& edge : graph.edges) {
        if (edge.from != kNone && edge.from != edge.to && !edge.forced)
            hasWayOut[edge.from] = true;
    }
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
        const GraphNode& node = graph.nodes[index];
        if (node.visits == 0)
            coverage.missedStates.push_back(node.name);
        else if (!hasWayOut[index] && !hasListedWayOut(node.name) && !expected.states[node.name].final)
            coverage.deadEnds.push_back(node.name);
    }
    return coverage;
}

} // namespace

std::vector<Coverage> coverageOf(const std::vector<HistoryPtr>& histories, const Flow& flow) {
    std::vector<std::string> names = machineNames(histories);
    const std::set<std::string> seen(names.begin(), names.end());
    for (const auto& [name, machine] : flow.machines) {
        if (!seen.contains(name))
            names.push_back(name);
    }
    std::vector<Coverage> coverage;
    coverage.reserve(names.size());
    for (const std::string& name : names)
        coverage.push_back(machineCoverage(histories, flow, name));
    return coverage;
}

} // namespace inspector
