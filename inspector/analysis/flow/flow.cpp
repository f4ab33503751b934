#include "analysis/flow/flow.h"

#include "history/queries.h"
#include "words/labels.h"

#include <set>

namespace inspector {
namespace {

/// By state: how often the game entered it from the empty stack, other than as an instance's first state.
std::map<std::string, int64_t> reentries(const Graph& graph, const std::vector<HistoryPtr>& histories) {
    std::map<std::string, int64_t> counts;
    for (const GraphEdge& edge : graph.edges) {
        if (edge.from == kNone && edge.to != kNone && !edge.forced)
            counts[graph.nodes[edge.to].name] += static_cast<int64_t>(edge.count);
    }
    for (const HistoryPtr& history : histories) {
        const Index found = findMachine(*history, graph.machine);
        if (found == kNone)
            continue;
        for (const Index instance : history->machine(found).instances) {
            const SharedVector<Index>& own = history->instance(instance).transitions;
            if (!own.empty() && isFirstState(*history, own[0]) && !history->transition(own[0]).forced)
                --counts[history->state(stateOf(*history, history->transition(own[0]).after)).name];
        }
    }
    return counts;
}

/// What stands for a state in the list: itself, in a nested machine its parents, outward, and the wildcard.
std::vector<std::optional<std::string>> standIns(const std::optional<std::string>& state,
                                                 const FlowMachine& machine, Shape shape) {
    std::vector<std::optional<std::string>> states{state};
    while (state && shape == Shape::Nested) {
        std::optional<std::string> parent = parentPath(*states.back());
        if (!parent)
            break;
        states.push_back(std::move(parent));
    }
    if (std::string any(kAnyState); machine.isWildcard(any))
        states.emplace_back(std::move(any));
    return states;
}

/// The listed edges that a transition took. Going back to Options does not take the edge from anywhere to it.
std::vector<FlowEdge> listedAs(const Graph& graph, const GraphEdge& edge, const FlowMachine& machine) {
    if (edge.forced)
        return {};
    const FlowEdge ends = flowEdgeOf(graph, edge);
    std::vector<FlowEdge> listed = machine.covering(ends, graph.shape);
    if (edge.kind == TransitionKind::Pop && !machine.covering({ends.to, ends.from}, graph.shape).empty())
        std::erase_if(listed, [&](const FlowEdge& cover) { return machine.isWildcard(cover.from); });
    return listed;
}

void applyLabels(Graph& graph, const FlowMachine& machine) {
    for (GraphEdge& edge : graph.edges) {
        const std::vector<FlowEdge> listed = listedAs(graph, edge, machine);
        const auto closest = std::ranges::find_if(
            listed, [&](const FlowEdge& cover) { return machine.labels.contains(cover); });
        if (closest != listed.end())
            edge.trigger = {Trigger::Source::FlowLabel, machine.labels.at(*closest), edge.count};
    }
}

/// The ways into a state that were forced or not allowed. A pop that goes back along one is no new mistake.
std::set<FlowEdge> detoursOf(const Graph& graph, const FlowMachine& machine) {
    std::set<FlowEdge> detours;
    for (const GraphEdge& edge : graph.edges) {
        const FlowEdge ends = flowEdgeOf(graph, edge);
        if (edge.kind != TransitionKind::Pop &&
            (edge.forced || !machine.allows(ends, edge.kind, graph.shape)))
            detours.insert(ends);
    }
    for (const GraphEntry& entry : graph.entries) {
        if (entry.edge != kNone && graph.edges[entry.edge].forced)
            detours.insert({nameOfNode(graph, entry.from), nameOfNode(graph, entry.to)});
    }
    return detours;
}

void markUnexpected(Graph& graph, const Graph& whole, const FlowMachine& machine,
                    const std::vector<HistoryPtr>& histories) {
    const std::set<FlowEdge> detours = machine.listsPops ? detoursOf(whole, machine) : std::set<FlowEdge>();
    for (const Index index : listableEdges(graph, histories)) {
        GraphEdge& edge = graph.edges[index];
        const FlowEdge ends = flowEdgeOf(graph, edge);
        if (machine.allows(ends, edge.kind, graph.shape) ||
            (edge.kind == TransitionKind::Pop && detours.contains({ends.to, ends.from})))
            continue;
        if (!machine.ignores(ends))
            edge.status = GraphStatus::Unexpected;
    }
}

} // namespace

void FlowEdges::add(const FlowEdge& edge) {
    if (m_targets[edge.from].insert(edge.to).second)
        m_edges.push_back(edge);
}

bool FlowEdges::contains(const FlowEdge& edge) const {
    const auto targets = m_targets.find(edge.from);
    return targets != m_targets.end() && targets->second.contains(edge.to);
}

std::vector<std::string> statesOfEdge(const FlowEdge& edge) {
    std::vector<std::string> states;
    if (edge.to)
        states.push_back(*edge.to);
    if (edge.from)
        states.push_back(*edge.from);
    return states;
}

bool FlowMachine::isWildcard(const std::optional<std::string>& end) const {
    return end == kAnyState && !states.contains(kAnyState);
}

std::vector<FlowEdge> FlowMachine::covering(const FlowEdge& edge, Shape actualShape) const {
    std::vector<FlowEdge> found;
    if (!transitions)
        return found;
    const std::vector<std::optional<std::string>> ends = standIns(edge.to, *this, actualShape);
    for (const std::optional<std::string>& from : standIns(edge.from, *this, actualShape)) {
        for (const std::optional<std::string>& to : ends) {
            if (FlowEdge cover{from, to}; transitions->contains(cover))
                found.push_back(std::move(cover));
        }
    }
    return found;
}

bool FlowMachine::allows(const FlowEdge& edge, TransitionKind kind, Shape actualShape) const {
    const bool isPop = kind == TransitionKind::Pop;
    return !transitions || (isPop && !listsPops) || !covering(edge, actualShape).empty() ||
           (isPop && !covering({edge.to, edge.from}, actualShape).empty());
}

bool FlowMachine::ignores(const FlowEdge& edge) const {
    return ignored.contains({.rule = "unexpected-transition", .states = statesOfEdge(edge)});
}

ShapeChoices Flow::shapes() const {
    ShapeChoices shapes;
    for (const auto& [name, machine] : machines) {
        if (machine.shape)
            shapes.emplace(name, *machine.shape);
    }
    return shapes;
}

bool isFirstState(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    return made.before == kNone && made.after != kNone &&
           history.instance(made.instance).transitions[0] == transition;
}

FlowEdge flowEdgeOf(const History& history, const EdgeKey& edge) {
    return {.from = nameOfState(history, edge.from), .to = nameOfState(history, edge.to)};
}

FlowEdge flowEdgeOf(const Graph& graph, const GraphEdge& edge) {
    return {.from = nameOfNode(graph, edge.from), .to = nameOfNode(graph, edge.to)};
}

std::vector<Index> listableEdges(const Graph& graph, const std::vector<HistoryPtr>& histories) {
    std::map<std::string, int64_t> reentered = reentries(graph, histories);
    std::vector<Index> listable;
    for (Index index = 0; index < graph.edges.size(); ++index) {
        const GraphEdge& edge = graph.edges[index];
        if (edge.count > 0 && edge.to != kNone && needsListing(edge.kind, edge.forced) &&
            (edge.from != kNone || reentered[graph.nodes[edge.to].name] > 0))
            listable.push_back(index);
    }
    return listable;
}

std::set<FlowEdge> takenEdges(const Graph& graph, const FlowMachine& machine) {
    std::set<FlowEdge> taken;
    for (const GraphEdge& edge : graph.edges) {
        for (FlowEdge& listed : listedAs(graph, edge, machine))
            taken.insert(std::move(listed));
    }
    return taken;
}

void applyFlow(Graph& graph, const Flow& flow, const std::vector<HistoryPtr>& histories) {
    const auto found = flow.machines.find(graph.machine);
    if (found == flow.machines.end())
        return;
    const FlowMachine& machine = found->second;
    if (graph.runs == 0)
        graph.shape = machine.shape.value_or(graph.shape);
    // What a filter has left out of the graph was still reached, and must not come back as expected.
    const Graph whole = buildGraph(histories, graph.machine);
    markUnexpected(graph, whole, machine, histories);

    const FlowEdges none;
    const FlowEdges& transitions = machine.transitions ? *machine.transitions : none;
    const std::set<FlowEdge> taken = takenEdges(whole, machine);
    std::map<std::string, Index> nodes;
    for (const GraphNode& node : whole.nodes)
        nodes[node.name] = kNone;
    for (Index node = 0; node < graph.nodes.size(); ++node)
        nodes[graph.nodes[node].name] = node;
    const auto expect = [&](const std::optional<std::string>& name) {
        if (!name || machine.isWildcard(name))
            return kNone;
        const auto [node, isNew] = nodes.try_emplace(*name, graph.nodes.size());
        if (isNew)
            graph.nodes.push_back({*name});
        if (node->second != kNone && graph.nodes[node->second].visits == 0)
            graph.nodes[node->second].status = GraphStatus::Expected;
        return node->second;
    };
    for (const FlowEdge& listed : transitions) {
        GraphEdge edge{expect(listed.from), expect(listed.to)};
        edge.status = GraphStatus::Expected;
        if (!taken.contains(listed) && flowEdgeOf(graph, edge) == listed)
            graph.edges.push_back(edge);
    }
    for (const auto& [name, state] : machine.states)
        expect(name);
    completeNodes(graph);
    if (!machine.labels.empty())
        applyLabels(graph, machine);
}

} // namespace inspector
