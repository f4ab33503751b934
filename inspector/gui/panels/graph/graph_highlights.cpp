#include "gui/panels/graph/graph_highlights.h"

#include "gui/panels/graph/graph_memory.h"
#include "gui/widgets/styled_text.h"
#include "words/finding_text.h"
#include "words/stack_text.h"
#include "words/statistics.h"

namespace inspector {
namespace {

constexpr int kMostFindingsTold = 5;

template <class Test>
QStringList findingLines(const ViewModel& model, Test isMeant) {
    QStringList lines;
    for (const Finding& finding : model.findings()) {
        if (lines.size() < kMostFindingsTold && finding.machine == model.machineName() && isMeant(finding))
            lines << displayText(severityMark(finding.severity).text + finding.message);
    }
    return lines;
}

QString nodeToolTip(const GraphNode& node, const SceneNode& drawn, const ViewModel& model) {
    const History& history = *model.history();
    ToolTip tip{
        .title = displayName(node.name),
        .lines = {displayText(statusSpan(node.status).text), node.visits == 0 ? drawn.caption : QString()},
        .picture = drawn.picture.isNull() ? node.picture : nullptr};
    tip.lines << displayLines(stateFigures(model.graph(), node));
    const Index state = model.machine() == kNone ? kNone : findState(history, model.machine(), node.name);
    if (state != kNone && hasSeveralInstances(model))
        tip.lines << displayText(occupancyText(
            occupancyAt(history, model.machine(), model.cursor())[history.state(state).number]));
    tip.lines << findingLines(
        model, [&](const Finding& finding) { return std::ranges::count(finding.states, state) > 0; });
    if (state != kNone && history.state(state).visits > 0)
        tip.hint = "Click to go through its visits";
    return htmlOf(tip);
}

QString edgeToolTip(const SceneEdge& drawn, const Graph& graph, const ViewModel& model) {
    const GraphEdge& edge = graph.edges[drawn.edge];
    ToolTip tip{.title = displayText({nodeSpan(graph, edge.from), Span{" → "}, nodeSpan(graph, edge.to)}),
                .lines = {displayText(statusSpan(edge.status).text)}};
    for (const Index index : {drawn.edge, drawn.pop}) {
        if (index == kNone || edge.status == GraphStatus::Expected)
            continue;
        const GraphEdge& part = graph.edges[index];
        tip.lines << displayText(
            kindText(part.kind, part.forced) + " · " +
            (isOnlyRemembered(part) ? "only in an earlier run" : countOf(part.count, "time")));
        const std::optional<EdgeKey> key = keyOf(*model.history(), model.machine(), namedEdge(graph, part));
        tip.lines << findingLines(model, [&](const Finding& finding) { return key && finding.edge == key; });
        if (key && part.count > 0 && part.status != GraphStatus::Lost)
            tip.hint = "Click to go through its transitions";
    }
    return htmlOf(tip);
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
    if (model.cursorTransition() != kNone) {
        const EdgeKey key = edgeOf(history, model.cursorTransition());
        const NamedEdge edge{nameOfState(history, key.from), nameOfState(history, key.to), key.kind,
                             key.forced};
        highlights.currentEdge = scene.edgeDrawing(findEdge(graph, edge));
    }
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
        const Index count = occupancy[state.number].topmost;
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
