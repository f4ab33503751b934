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

/// The state, and then in a nested machine its parents, outward.
std::vector<std::optional<std::string>> withParents(const std::optional<std::string>& state, Shape shape) {
    std::vector<std::optional<std::string>> states{state};
    while (state && shape == Shape::Nested) {
        std::optional<std::string> parent = parentPath(*states.back());
        if (!parent)
            break;
        states.push_back(std::move(parent));
    }
    return states;
}

void applyLabels(Graph& graph, const FlowEdges& listed, const std::map<FlowEdge, std::string>& labels) {
    for (GraphEdge& edge : graph.edges) {
        const std::vector<FlowEdge> covers = listed.covering(flowEdgeOf(graph, edge), graph.shape);
        const auto closest =
            std::ranges::find_if(covers, [&](const FlowEdge& cover) { return labels.contains(cover); });
        if (!edge.forced && closest != covers.end())
            edge.trigger = {Trigger::Source::FlowLabel, labels.at(*closest), edge.count};
    }
}

/// The listed edges that the game took by itself.
std::set<FlowEdge> takenEdges(const Graph& graph, const FlowEdges& listed) {
    std::set<FlowEdge> taken;
    for (const GraphEdge& edge : graph.edges) {
        if (edge.forced)
            continue;
        for (FlowEdge& cover : listed.covering(flowEdgeOf(graph, edge), graph.shape))
            taken.insert(std::move(cover));
    }
    return taken;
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

void FlowEdges::add(const FlowEdge& edge) {
    if (m_targets[edge.from].insert(edge.to).second)
        m_edges.push_back(edge);
}

std::vector<FlowEdge> FlowEdges::covering(const FlowEdge& edge, Shape shape) const {
    std::vector<FlowEdge> found;
    const std::vector<std::optional<std::string>> ends = withParents(edge.to, shape);
    for (const std::optional<std::string>& from : withParents(edge.from, shape)) {
        const auto targets = m_targets.find(from);
        for (size_t i = 0; i < ends.size() && targets != m_targets.end(); ++i) {
            if (targets->second.contains(ends[i]))
                found.push_back({from, ends[i]});
        }
    }
    return found;
}

bool FlowMachine::allows(const FlowEdge& edge, Shape actualShape) const {
    return !transitions || !transitions->covering(edge, actualShape).empty();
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
        machine.transitions.emplace();
        for (const FlowEdge& edge : edges)
            machine.transitions->add(edge);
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
    const FlowEdges none;
    const FlowEdges& transitions = machine.transitions ? *machine.transitions : none;
    const std::set<FlowEdge> taken = takenEdges(whole, transitions);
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
        applyLabels(graph, transitions, machine.labels);
}

} // namespace inspector
