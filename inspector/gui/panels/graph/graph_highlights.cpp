// What the cursor and the selection mean for a diagram.
#include "gui/panels/graph/graph_highlights.h"

#include "gui/panels/graph/graph_memory.h"
#include "gui/widgets/text_runs.h"
#include "history/queries.h"
#include "words/labels.h"

namespace inspector {
namespace {

constexpr int kMostFindingsTold = 5;

Index sceneEdgeOf(const NamedEdge& named, const Graph& graph, const Scene& scene) {
    const auto isEnd = [&](Index node, const std::optional<std::string>& name) {
        return node == kNone ? !name : name == graph.nodes[node].name;
    };
    for (Index i = 0; i < graph.edges.size(); ++i) {
        const GraphEdge& edge = graph.edges[i];
        if (edge.kind == named.kind && edge.forced == named.forced && isEnd(edge.from, named.from) &&
            isEnd(edge.to, named.to))
            return scene.edgeDrawing(i);
    }
    return kNone;
}

NamedEdge namesOf(const History& history, const EdgeKey& key) {
    const auto name = [&](Index state) {
        return state == kNone ? std::nullopt : std::optional(history.state(state).name);
    };
    return {name(key.from), name(key.to), key.kind, key.forced};
}

bool hasSeveralInstances(const ViewModel& model) {
    return model.machine() != kNone && model.history()->machine(model.machine()).instancesOpened > 1;
}

template <class Test>
QStringList findingLines(const ViewModel& model, Test isMeant) {
    QStringList lines;
    for (const Finding& finding : model.findings()) {
        if (lines.size() < kMostFindingsTold && finding.machine == model.machineName() && isMeant(finding))
            lines << htmlOf(severityRun(finding.severity).text + lineOf(finding.message));
    }
    return lines;
}

QString nodeToolTip(const GraphNode& node, const SceneNode& drawn, const ViewModel& model) {
    const History& history = *model.history();
    const auto duration = [&](int64_t ns) { return lineOf(formatDuration(ns, model.graph().clock)); };
    QStringList lines{"<b>" + htmlOf(nameText(node.name)) + "</b>", htmlOf(standingRun(node.status).text)};
    if (node.visits == 0) {
        lines << htmlOf(drawn.caption);
    } else {
        lines << htmlOf(lineOf(countOf(node.visits, "visit")) + " · " + duration(node.totalNs) + " in all");
        if (node.visits > 1)
            lines << htmlOf("mean " + duration(node.totalNs / static_cast<int64_t>(node.visits)) +
                            " · longest " + duration(node.longestNs));
    }
    if (node.enterCostNs != kUnknown)
        lines << htmlOf("entering takes " + lineOf(formatDuration(node.enterCostNs)));
    const Index state = model.machine() == kNone ? kNone : findState(history, model.machine(), node.name);
    if (state != kNone && hasSeveralInstances(model)) {
        const Occupancy here =
            occupancyAt(history, model.machine(), model.cursor())[history.state(state).colour];
        lines << htmlOf("on top in " + lineOf(countOf(here.topmost, "instance")) +
                        (here.present > here.topmost
                             ? ", obscured in " + lineOf(formatCount(here.present - here.topmost))
                             : QString()));
    }
    lines << findingLines(model, [&](const Finding& finding) {
        return std::find(finding.states.begin(), finding.states.end(), state) != finding.states.end();
    });
    if (node.picture && drawn.picture.isNull())
        lines << htmlOf(*node.picture, 220);
    if (state != kNone && history.state(state).visits > 0)
        lines << "<i>Click to go through its visits</i>";
    return toolTipOf(lines);
}

QString edgeToolTip(const SceneEdge& drawn, const Graph& graph, const ViewModel& model) {
    const auto name = [&](Index node) {
        return node == kNone ? QString("(empty)") : nameText(graph.nodes[node].name);
    };
    const GraphEdge& edge = graph.edges[drawn.edge];
    QStringList lines{"<b>" + htmlOf(name(edge.from) + " → " + name(edge.to)) + "</b>",
                      htmlOf(standingRun(edge.status).text)};
    bool taken = false;
    for (const Index index : {drawn.edge, drawn.pop}) {
        if (index == kNone || edge.status == GraphStatus::Expected)
            continue;
        const GraphEdge& part = graph.edges[index];
        lines << htmlOf(
            lineOf(kindText(part.kind, part.forced)) + " · " +
            (isOnlyRemembered(part) ? "only in an earlier run" : lineOf(countOf(part.count, "time"))));
        const std::optional<EdgeKey> key = keyOf(*model.history(), model.machine(), namedEdge(graph, part));
        lines << findingLines(model, [&](const Finding& finding) { return key && finding.edge == key; });
        taken = taken || (key && part.count > 0 && part.status != GraphStatus::Lost);
    }
    if (taken)
        lines << "<i>Click to go through its transitions</i>";
    return toolTipOf(lines);
}

} // namespace

Hit selectionIn(const ViewModel& model, const Graph& graph, const Scene& scene) {
    const auto& state = model.selectedState();
    const auto& edge = model.selectedEdge();
    return {state ? scene.findState(*state) : kNone, edge ? sceneEdgeOf(*edge, graph, scene) : kNone};
}

Highlights highlightsAt(const ViewModel& model, const Graph& graph, const Scene& scene) {
    Highlights highlights;
    if (graph.machine != model.machineName())
        return highlights;
    const History& history = *model.history();
    highlights.selected = selectionIn(model, graph, scene);
    for (const Index visit : visitsOf(history, model.cursorTop()))
        highlights.stack.push_back(scene.findState(history.stateOfVisit(visit).name));
    if (model.cursorTransition() != kNone)
        highlights.currentEdge =
            sceneEdgeOf(namesOf(history, edgeOf(history, model.cursorTransition())), graph, scene);
    return highlights;
}

std::vector<Index> instancesAt(const ViewModel& model, const Scene& scene) {
    if (!hasSeveralInstances(model))
        return {};
    const History& history = *model.history();
    const std::vector<Occupancy> occupancy = occupancyAt(history, model.machine(), model.cursor());
    std::vector<Index> instances(scene.nodes.size());
    for (const Index index : history.machine(model.machine()).states) {
        const State& state = history.state(index);
        const Index count = occupancy[state.colour].topmost;
        if (const Index node = count ? scene.findState(state.name) : kNone; node != kNone)
            instances[node] = count;
    }
    return instances;
}

QString toolTipOf(Hit hit, const ViewModel& model, const Graph& graph, const Scene& scene) {
    if (hit.edge != kNone)
        return edgeToolTip(scene.edges[hit.edge], graph, model);
    if (hit.node < graph.nodes.size())
        return nodeToolTip(graph.nodes[hit.node], scene.nodes[hit.node], model);
    return hit ? QStringLiteral("The empty stack") : QString();
}

} // namespace inspector
