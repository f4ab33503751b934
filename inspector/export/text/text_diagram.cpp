#include "export/text/text_diagram.h"

#include "diagram/scene.h"
#include "diagram/theme.h"
#include "words/diagram_labels.h"
#include "words/rows.h"

#include <unordered_map>

namespace inspector {
namespace {

/// How many IDs have been made from each stem.
using StemUses = std::unordered_map<std::string, int>;

std::string makeId(char prefix, std::string_view name, StemUses& stems) {
    constexpr size_t kLongest = 40;
    std::string stem{prefix, '_'};
    std::ranges::copy_if(name.substr(0, kLongest), std::back_inserter(stem), isLetterOrDigit);
    // A stem has no second underscore, so a numbered ID is never another's stem.
    const int uses = ++stems[stem];
    return uses == 1 ? stem : stem + '_' + std::to_string(uses);
}

/// Mixed with white, keeping `percent` of the colour.
std::string hexOf(const QColor& colour, int percent) {
    const auto paler = [&](int channel) { return 255 - (255 - channel) * percent / 100; };
    return QColor(paler(colour.red()), paler(colour.green()), paler(colour.blue())).name().toStdString();
}

TextDiagram::Node nodeOf(const Graph& graph, const GraphNode& state, StemUses& stems) {
    TextDiagram::Node node{makeId('s', state.name, stems), shownLines(state.name)};
    node.absent = state.visits == 0 || state.status == GraphStatus::Lost;
    node.note = state.visits == 0 ? kNeverVisited : nodeNote(graph, state);
    const QColor colour = Theme::light().stateColour(state.colour);
    node.colour = hexOf(colour, 100);
    node.fill = hexOf(colour, node.absent ? 0 : 14);
    return node;
}

TextDiagram::Edge edgeOf(const GraphEdge& source) {
    TextDiagram::Edge edge{source.from, source.to};
    if (source.status == GraphStatus::Expected) {
        edge.label = statusSpan(source.status).text;
        edge.style = "dashed";
        return edge;
    }
    edge.isPop = source.kind == TransitionKind::Pop;
    edge.label = kindText(source.kind, source.forced);
    if (source.count > 1)
        edge.label += " ×" + std::to_string(source.count);
    if (source.status != GraphStatus::Plain) {
        edge.label += " (" + statusSpan(source.status).text + ')';
        edge.colour = source.status == GraphStatus::Gained ? "#17794a" : "#c4352b";
        edge.style = source.status == GraphStatus::Lost ? "dashed" : "bold";
    }
    if (source.forced)
        edge.style = "dotted";
    return edge;
}

void orient(TextDiagram& diagram) {
    std::vector<std::pair<Index, Index>> pairs;
    for (const TextDiagram::Edge& edge : diagram.edges) {
        if (edge.from != kNone && edge.to != kNone)
            pairs.emplace_back(edge.from, edge.to);
    }
    diagram.big = diagram.nodes.size() > kMostStatesInPlayOrder;
    const std::vector<Index> distances = distancesFromFirst(diagram.nodes.size(), pairs);
    const auto orderOf = [&](Index node) { return std::pair(diagram.big ? distances[node] : 0, node); };
    for (TextDiagram::Edge& edge : diagram.edges)
        edge.backward = edge.from != kNone && edge.to != kNone && orderOf(edge.to) < orderOf(edge.from);
}

} // namespace

std::vector<TextDiagram> textDiagramsOf(const std::vector<Graph>& graphs) {
    StemUses stems;
    std::vector<TextDiagram> diagrams;
    for (const Graph& graph : graphs) {
        TextDiagram& diagram =
            diagrams.emplace_back(TextDiagram{makeId('m', graph.machine, stems), graph.machine});
        for (const GraphNode& node : graph.nodes)
            diagram.nodes.push_back(nodeOf(graph, node, stems));
        for (const GraphEdge& edge : graph.edges)
            diagram.edges.push_back(edgeOf(edge));
        orient(diagram);
    }
    return diagrams;
}

std::string escapedLines(const std::vector<std::string>& lines, std::string_view lineBreak,
                         std::string (*escape)(char)) {
    std::string text;
    for (const std::string& line : lines) {
        if (&line != &lines.front())
            text += lineBreak;
        for (const char c : line) {
            const std::string escaped = static_cast<unsigned char>(c) < 0x80 ? escape(c) : std::string();
            text += escaped.empty() ? std::string_view(&c, 1) : escaped;
        }
    }
    return text;
}

bool isLetterOrDigit(char c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

} // namespace inspector
