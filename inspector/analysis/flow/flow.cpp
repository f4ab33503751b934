#include "analysis/flow/flow.h"

#include "history/evidence.h"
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

/// The graph's edges that a flow file must list in order to allow them.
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

/// The two are equal, or in a nested machine `listed` leads from and to parents of the edge's ends.
bool covers(const FlowEdge& listed, const FlowEdge& edge, Shape shape) {
    const auto holds = [shape](const std::optional<std::string>& outer,
                               const std::optional<std::string>& state) {
        return outer == state ||
               (shape == Shape::Nested && outer && state && state->starts_with(*outer + '/'));
    };
    return holds(listed.from, edge.from) && holds(listed.to, edge.to);
}

void applyLabels(Graph& graph, const FlowMachine& machine) {
    for (GraphEdge& edge : graph.edges) {
        const FlowEdge named = flowEdgeOf(graph, edge);
        // A path sorts after its parents, so the last that covers the edge is the closest.
        for (const auto& [listed, label] : machine.labels) {
            if (!edge.forced && covers(listed, named, graph.shape))
                edge.trigger = {Trigger::Source::FlowLabel, label, edge.count};
        }
    }
}

/// A state stops a phase if it was seen to, and never seen not to.
void learnBarriers(const std::vector<HistoryPtr>& histories, Phase phase, bool FlowState::*stops,
                   Flow& flow) {
    std::set<FlowState*> leaky;
    for (const HistoryPtr& history : histories) {
        for (Index dispatch = 0; dispatch < history->dispatches().size(); ++dispatch) {
            if (history->machineOfInstance(history->dispatch(dispatch).instance).shape == Shape::Set)
                continue;
            const std::vector<Index> visits = visitsOf(*history, history->dispatch(dispatch).top);
            const std::vector<LayerView> layers = layersOf(*history, dispatch);
            bool reachedBelow = false;
            for (size_t depth = 0; depth < visits.size(); ++depth) {
                const State& state = history->stateOfVisit(visits[depth]);
                FlowState& learned = flow.machines[history->machine(state.machine).name].states[state.name];
                const PhaseView& view = layers[depth].phases[static_cast<int>(phase)];
                if (reachedBelow)
                    leaky.insert(&learned);
                else if (view.stops && !history->dispatch(dispatch).partial)
                    learned.*stops = true;
                reachedBelow |= view.amount != 0;
            }
        }
    }
    for (FlowState* state : leaky)
        state->*stops = false;
}

} // namespace

bool FlowMachine::allows(const FlowEdge& edge, Shape actualShape) const {
    const auto coversEdge = [&](const FlowEdge& listed) { return covers(listed, edge, actualShape); };
    return !transitions || std::ranges::any_of(*transitions, coversEdge);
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

Flow learnFlow(const std::vector<HistoryPtr>& histories) {
    Flow flow;
    for (const std::string& name : machineNames(histories)) {
        const Graph graph = buildGraph(histories, name);
        FlowMachine& machine = flow.machines[name];
        for (const GraphNode& node : graph.nodes) {
            if (node.visits > 0)
                machine.states[node.name];
        }
        if (graph.shape != Shape::Stack)
            machine.shape = graph.shape;
        if (graph.shape == Shape::Set)
            continue;
        std::set<FlowEdge> edges;
        for (const Index edge : listableEdges(graph, histories))
            edges.insert(flowEdgeOf(graph, graph.edges[edge]));
        machine.transitions.emplace(edges.begin(), edges.end());
    }
    learnBarriers(histories, Phase::Input, &FlowState::modal, flow);
    learnBarriers(histories, Phase::Simulate, &FlowState::pauses, flow);
    return flow;
}

void applyFlow(Graph& graph, const Flow& flow, const std::vector<HistoryPtr>& histories) {
    const auto found = flow.machines.find(graph.machine);
    if (found == flow.machines.end())
        return;
    const FlowMachine& machine = found->second;
    if (graph.runs == 0)
        graph.shape = machine.shape.value_or(graph.shape);
    for (const Index index : listableEdges(graph, histories)) {
        if (GraphEdge& edge = graph.edges[index]; !machine.allows(flowEdgeOf(graph, edge), graph.shape))
            edge.status = GraphStatus::Unexpected;
    }

    // What a filter has left out of the graph was still reached, and must not come back as expected.
    const Graph whole = buildGraph(histories, graph.machine);
    std::set<FlowEdge> taken;
    for (const GraphEdge& edge : whole.edges) {
        if (!edge.forced)
            taken.insert(flowEdgeOf(whole, edge));
    }
    std::map<std::string, Index> nodes;
    for (const GraphNode& node : whole.nodes)
        nodes[node.name] = kNone;
    for (Index node = 0; node < graph.nodes.size(); ++node)
        nodes[graph.nodes[node].name] = node;
    const auto expect = [&](const std::optional<std::string>& name) {
        if (!name)
            return kNone;
        const auto [node, isNew] = nodes.try_emplace(*name, graph.nodes.size());
        if (isNew)
            graph.nodes.push_back({*name});
        if (node->second != kNone && graph.nodes[node->second].visits == 0)
            graph.nodes[node->second].status = GraphStatus::Expected;
        return node->second;
    };
    for (const FlowEdge& listed : machine.transitions.value_or(std::vector<FlowEdge>())) {
        GraphEdge edge{expect(listed.from), expect(listed.to)};
        edge.status = GraphStatus::Expected;
        const auto isCovered = [&](const FlowEdge& other) { return covers(listed, other, graph.shape); };
        const bool isTaken =
            taken.contains(listed) || (graph.shape == Shape::Nested && std::ranges::any_of(taken, isCovered));
        if (!isTaken && flowEdgeOf(graph, edge) == listed)
            graph.edges.push_back(edge);
    }
    for (const auto& [name, state] : machine.states)
        expect(name);
    completeNodes(graph);
    if (!machine.labels.empty())
        applyLabels(graph, machine);
}

} // namespace inspector
