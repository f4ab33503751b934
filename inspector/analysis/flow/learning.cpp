#include "analysis/flow/learning.h"

#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

namespace inspector {
namespace {

/// What the runs saw a state do to one phase.
struct Barrier {
    struct Leak {
        size_t run;
        Index dispatch;
        /// The nearest state below that the phase reached.
        Index reached;
    };
    bool stopped = false;
    std::optional<Leak> firstLeak;
};
/// By machine and state.
using Barriers = std::map<std::pair<std::string, std::string>, Barrier>;

Barriers barriersOf(const std::vector<HistoryPtr>& histories, Phase phase) {
    Barriers barriers;
    for (size_t run = 0; run < histories.size(); ++run) {
        const History& history = *histories[run];
        std::vector<Barrier*> ofState(history.states().size());
        for (Index dispatch = 0; dispatch < history.dispatches().size(); ++dispatch) {
            const Machine& machine = history.machineOfInstance(history.dispatch(dispatch).instance);
            if (machine.shape == Shape::Set)
                continue;
            const std::vector<Index> visits = visitsOf(history, history.dispatch(dispatch).top);
            const std::vector<LayerView> layers = layersOf(history, dispatch);
            Index reached = kNone;
            for (size_t depth = 0; depth < visits.size(); ++depth) {
                const Index state = history.visit(visits[depth]).state;
                if (!ofState[state])
                    ofState[state] = &barriers[{machine.name, history.state(state).name}];
                Barrier& barrier = *ofState[state];
                const PhaseView& view = layers[depth].phases[static_cast<int>(phase)];
                if (reached == kNone)
                    barrier.stopped |= view.stops && !history.dispatch(dispatch).partial;
                else if (!barrier.firstLeak)
                    barrier.firstLeak = {.run = run, .dispatch = dispatch, .reached = reached};
                reached = view.amount != 0 ? state : reached;
            }
        }
    }
    return barriers;
}

struct BarrierKind {
    Phase phase;
    bool FlowState::*stops;
    const char* key;
    const char* claim;
    const char* what;
};
constexpr BarrierKind kBarrierKinds[] = {
    {.phase = Phase::Input, .stops = &FlowState::modal, .key = "modal", .claim = "is modal", .what = "input"},
    {.phase = Phase::Simulate,
     .stops = &FlowState::pauses,
     .key = "pauses",
     .claim = "pauses",
     .what = "simulation time"}};

} // namespace

std::vector<FlowEdge> learnEdges(FlowMachine& machine, const Graph& graph,
                                 const std::vector<HistoryPtr>& histories) {
    if (!machine.transitions)
        return {};
    const std::vector<Index> taken = listableEdges(graph, histories);
    std::set<FlowEdge> added;
    // Pops come last, since most go back along another edge.
    for (const bool pops : {false, true}) {
        for (const Index index : taken) {
            const GraphEdge& edge = graph.edges[index];
            const FlowEdge ends = flowEdgeOf(graph, edge);
            if ((edge.kind == TransitionKind::Pop) == pops && !machine.allows(ends, edge.kind, graph.shape) &&
                !machine.ignores(ends))
                added.insert(ends);
        }
        for (const FlowEdge& edge : added)
            machine.transitions->add(edge);
    }
    return {added.begin(), added.end()};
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
        machine.listsPops = true;
        machine.transitions.emplace();
        const std::vector<FlowEdge> sorted = learnEdges(machine, graph, histories);
        machine.transitions.emplace();
        for (const FlowEdge& edge : sorted)
            machine.transitions->add(edge);
    }
    for (const BarrierKind& kind : kBarrierKinds) {
        for (const auto& [state, barrier] : barriersOf(histories, kind.phase))
            flow.machines[state.first].states[state.second].*kind.stops =
                barrier.stopped && !barrier.firstLeak;
    }
    return flow;
}

std::vector<PartialBarrier> partialBarriers(const std::vector<HistoryPtr>& histories) {
    std::vector<PartialBarrier> partial;
    for (const BarrierKind& kind : kBarrierKinds) {
        for (const auto& [state, barrier] : barriersOf(histories, kind.phase)) {
            if (!barrier.stopped || !barrier.firstLeak)
                continue;
            const Barrier::Leak& leak = *barrier.firstLeak;
            const History& history = *histories[leak.run];
            const Dispatch& dispatch = history.dispatch(leak.dispatch);
            partial.push_back({.run = leak.run,
                               .text = state.second + ' ' + kind.claim + " only sometimes, so " +
                                       jsonString(kind.key) + " was not learned: " + kind.what + " reached " +
                                       history.state(leak.reached).name + " in " +
                                       stackText(history, dispatch.top) + " (" +
                                       instanceText(history, dispatch.instance) + ", " +
                                       whenText(history, dispatch.at) + ')'});
        }
    }
    return partial;
}

} // namespace inspector
