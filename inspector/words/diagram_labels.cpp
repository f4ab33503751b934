#include "words/diagram_labels.h"

#include "words/rows.h"

#include <QString>

namespace inspector {
namespace {

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// Keeps both ends, since generated names tend to differ in their last characters.
std::string shortened(std::string_view name) {
    constexpr size_t kHead = 200;
    constexpr size_t kTail = 56;
    if (name.size() <= kHead + kTail)
        return std::string(name);
    size_t head = kHead;
    size_t tail = name.size() - kTail;
    while (head > 0 && continuesCharacter(name[head]))
        --head;
    while (tail < name.size() && continuesCharacter(name[tail]))
        ++tail;
    return std::string(name.substr(0, head)) + "…" + std::string(name.substr(tail));
}

std::string escapedLine(std::string_view line) {
    constexpr std::pair<std::string_view, std::string_view> kUnfit[] = {{"\xE2\x80\xA8", "\\u2028"},
                                                                        {"\xE2\x80\xA9", "\\u2029"},
                                                                        {"\xEF\xBF\xBE", "\\ufffe"},
                                                                        {"\xEF\xBF\xBF", "\\uffff"}};
    std::string text = printable(line);
    for (const auto& [character, escape] : kUnfit) {
        for (size_t at = text.find(character); at != std::string::npos; at = text.find(character, at))
            text.replace(at, character.size(), escape);
    }
    return text;
}

} // namespace

DiagramView viewBySize(const Graph& graph) {
    constexpr size_t kMostStatesInGraph = 15;
    return graph.nodes.size() > kMostStatesInGraph ? DiagramView::Map : DiagramView::Graph;
}

std::string edgeLabel(const GraphEdge& edge, EdgeLabels labels) {
    constexpr size_t kLongest = 40;
    // An edge that no run took has no kind, but the flow file may have labelled it.
    const bool hasKind = edge.status != GraphStatus::Expected;
    const Trigger trigger = labels == EdgeLabels::Trigger ? edge.trigger : Trigger{};
    if (labels == EdgeLabels::None || (!hasKind && trigger.source == Trigger::Source::None))
        return {};
    const std::u32string text =
        QString::fromStdString(triggerText(trigger, edge.kind, edge.forced)).toStdU32String();
    return escapedLine(
        QString::fromStdU32String(text.size() <= kLongest ? text : text.substr(0, kLongest - 1) + U'…')
            .toStdString());
}

std::vector<std::string> visibleLines(std::string_view text) {
    std::vector<std::string> lines;
    for (size_t begin = 0; begin <= text.size();) {
        const size_t end = std::min(text.find('\n', begin), text.size());
        lines.push_back(escapedLine(text.substr(begin, end - begin)));
        begin = end + 1;
    }
    return lines;
}

std::vector<std::string> shownLines(std::string_view name) {
    return visibleLines(shortened(name));
}

std::string shownName(std::string_view name) {
    return escapedLine(shortened(name));
}

std::string machineHeading(const Graph& graph) {
    return shownName(graph.machine) +
           (graph.homeMachine ? " in " + shownName(unqualified(graph.homeState)) : "");
}

std::string nodeNote(const Graph& graph, const GraphNode& node) {
    if (node.status != GraphStatus::Plain || graph.runs < 2 || node.endedHere == 0)
        return statusSpan(node.status).text;
    return formatCount(node.endedHere) + " of " + formatCount(graph.runs) + " runs ended here";
}

std::string edgeTitle(const Graph& graph, const GraphEdge& edge, bool figures) {
    const auto end = [&](Index node) { return shownName(stateText(nameOfNode(graph, node))); };
    const std::string words = edgeLabel(edge, EdgeLabels::Trigger);
    return edgeText(end(edge.from), end(edge.to)) + (words.empty() ? "" : ": " + words) +
           (figures && edge.count > 1 ? " ×" + formatCount(edge.count) : "");
}

std::string compactCount(uint64_t count) {
    if (count < 1000)
        return std::to_string(count);
    double value = static_cast<double>(count) / 1000;
    const char* unit = "kMGTPE";
    for (; value >= 999.5; ++unit)
        value /= 1000;
    return QString::number(value, 'f', value < 9.95 ? 1 : 0).toStdString() + *unit;
}

std::string moreText(size_t hidden) {
    return formatCount(hidden) + " more";
}

std::string visitsText(uint64_t visits, Shape shape) {
    return compactCount(visits) + (shape == Shape::Set ? " opening" : " visit") + (visits == 1 ? "" : "s");
}

std::string waysInText(const MapNode& node) {
    if (node.isHub)
        return "from " + countOf(node.sources, "state");
    return node.otherWays == 0 ? "" : '+' + formatCount(node.otherWays);
}

} // namespace inspector
