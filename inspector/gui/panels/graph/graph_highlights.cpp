#include "gui/panels/graph/graph_highlights.h"

#include "debugger/conditions.h"
#include "gui/panels/view_model.h"
#include "words/labels.h"

#include <set>

namespace inspector {
namespace {

/// Of the instance that stands for each machine inside a state.
std::vector<Index> innerStatesAt(const ViewModel& model, const Scene& scene, Index first) {
    const History& history = *model.history();
    std::vector<Index> lit;
    std::set<std::string_view> current;
    for (Index i = first; i < scene.nodes.size(); ++i) {
        const SceneNode& node = scene.nodes[i];
        if (node.role == SceneNode::Role::InnerState && current.contains(node.name))
            lit.push_back(i);
        if (node.role != SceneNode::Role::Region)
            continue;
        current.clear();
        const Index machine = findMachine(history, node.machine);
        const Index instance = machine == kNone ? kNone : model.instanceOf(machine);
        if (instance == kNone || !isOpenAt(history, instance, model.cursor()))
            continue;
        for (const Index visit : visitsOf(history, topAt(history, instance, model.cursor())))
            current.insert(history.stateOfVisit(visit).name);
    }
    return lit;
}

/// The chips of the machines inside states, where those have several instances.
void countInnerInstances(const ViewModel& model, const Scene& scene, std::vector<Index>& instances) {
    const History& history = *model.history();
    Index machine = kNone;
    std::vector<Occupancy> occupancy;
    for (Index i = 0; i < scene.nodes.size(); ++i) {
        const SceneNode& node = scene.nodes[i];
        if (node.role == SceneNode::Role::Region) {
            machine = findMachine(history, node.machine);
            occupancy.clear();
            if (machine != kNone && history.machine(machine).instancesOpened > 1)
                occupancy = occupancyAt(history, machine, model.cursor());
        } else if (node.role == SceneNode::Role::InnerState && !occupancy.empty()) {
            const Index state = findState(history, machine, node.name);
            instances.resize(scene.nodes.size());
            instances[i] = state == kNone ? 0 : occupancy[history.state(state).number].present;
        }
    }
}

} // namespace

bool hasSeveralInstances(const ViewModel& model) {
    return model.machine() != kNone && model.history()->machine(model.machine()).instancesOpened > 1;
}

Highlights highlightsAt(const ViewModel& model, const Graph& graph, const Scene& scene) {
    Highlights highlights;
    if (graph.machine != model.machineName())
        return highlights;
    const History& history = *model.history();
    if (const auto& state = model.selectedState())
        highlights.selected.node = scene.findState(*state);
    if (const auto& edge = model.selectedEdge())
        highlights.selected.edge = scene.edgeDrawing(findEdge(graph, *edge));
    for (const Index visit : visitsOf(history, model.cursorTop()))
        highlights.stack.push_back(scene.findState(history.stateOfVisit(visit).name));
    highlights.innerStates = innerStatesAt(model, scene, graph.nodes.size());
    if (model.cursorTransition() != kNone) {
        const EdgeKey key = edgeOf(history, model.cursorTransition());
        const NamedEdge edge{nameOfState(history, key.from), nameOfState(history, key.to), key.kind,
                             key.forced};
        highlights.currentEdge = scene.edgeDrawing(findEdge(graph, edge));
    }
    return highlights;
}

std::vector<Index> instanceBadgesAt(const ViewModel& model, const Scene& scene) {
    std::vector<Index> instances;
    countInnerInstances(model, scene, instances);
    if (!hasSeveralInstances(model))
        return instances;
    const History& history = *model.history();
    const std::vector<Occupancy> occupancy = occupancyAt(history, model.machine(), model.cursor());
    instances.resize(scene.nodes.size());
    for (const Index index : history.machine(model.machine()).states) {
        const State& state = history.state(index);
        const Index count = occupancy[state.number].topmost;
        if (const Index node = count ? scene.findState(state.name) : kNone; node != kNone)
            instances[node] = count;
    }
    return instances;
}

BreakpointMarks marksOf(const std::vector<Breakpoint>& breakpoints, const Graph& graph, const Scene& scene) {
    BreakpointMarks marks;
    for (const Breakpoint& breakpoint : breakpoints) {
        const BreakpointTargets targets = targetsOf(breakpoint, graph);
        const std::string text = textOf(breakpoint);
        for (const Index node : targets.nodes)
            marks.nodes[node].insert(text);
        for (const Index edge : targets.edges) {
            if (const Index drawn = scene.edgeDrawing(edge); drawn != kNone)
                marks.edges[drawn].insert(text);
            else if (const Index end = std::min(graph.edges[edge].from, graph.edges[edge].to); end != kNone)
                marks.nodes[end].insert(text);
        }
    }
    return marks;
}

} // namespace inspector
