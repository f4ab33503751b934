// A Mermaid state diagram.
#include "export/export_context.h"
#include "export/text/text_diagram.h"
#include "words/diagram_labels.h"
#include "words/labels.h"

#include <map>
#include <tuple>
#include <utility>

namespace inspector {
namespace {

/// Even a space is escaped: "direction LR" would be obeyed anywhere in a line.
std::string quoted(const std::vector<std::string>& lines) {
    const auto escape = [](char c) { return isLetterOrDigit(c) ? "" : '#' + std::to_string(c) + ';'; };
    const std::string text = escapedLines(lines, "<br>", escape);
    return '"' + (text.empty() ? "#32;" : text) + '"';
}

std::string bodyOf(const TextDiagram& diagram, const std::string& indent) {
    std::string text;
    for (const TextDiagram::Node& node : diagram.nodes) {
        text += indent + "state " + quoted(node.lines) + " as " + node.id + '\n';
        if (!node.note.empty())
            text += indent + node.id + " : " + node.note + '\n';
    }
    // Of a state's loops, some versions draw only the last.
    std::map<Index, std::vector<std::string>> loops;
    for (const TextDiagram::Edge& edge : diagram.edges) {
        if (edge.from == edge.to)
            loops[edge.from].push_back(edge.label);
    }
    // Mermaid ranks states by a depth-first walk in the order of these lines. Leading it to the latest state
    // first keeps it from reaching, say, the game by way of the options that the game also opens.
    std::vector<TextDiagram::Edge> edges = diagram.edges;
    const auto orderOf = [](const TextDiagram::Edge& edge) {
        const Index source = edge.from == kNone ? 0 : edge.from + 1;
        return std::tuple(source, edge.isPop, edge.backward, kNone - edge.to);
    };
    std::ranges::stable_sort(edges, {}, orderOf);
    for (const TextDiagram::Edge& edge : edges) {
        const std::string label =
            edge.from == edge.to ? joined(std::exchange(loops[edge.from], {}), ", ") : edge.label;
        if (!label.empty())
            text.append(indent)
                .append(diagram.idOf(edge.from) + " --> " + diagram.idOf(edge.to))
                .append(" : " + label + '\n');
    }
    return text;
}

} // namespace

std::optional<Error> writeMermaid(const ExportContext& context) {
    std::string text;
    if (!context.options.title.empty()) {
        // The front matter is YAML, whose escapes keep Mermaid's own passes over the text from seeing
        // anything.
        const auto escape = [](char c) -> std::string {
            if (c == '<' || c == '&')
                return c == '<' ? "&lt;" : "&amp;";
            return isLetterOrDigit(c) || c == ' ' ? "" : "\\x" + QByteArray(1, c).toHex().toStdString();
        };
        text += "---\ntitle: \"" + escapedLines(shownLines(context.options.title), " ", escape) + "\"\n---\n";
    }
    text += "stateDiagram-v2\n";
    const std::vector<TextDiagram> diagrams = textDiagramsOf(context.graphs());
    for (const TextDiagram& diagram : diagrams) {
        if (diagrams.size() == 1) {
            text += bodyOf(diagram, "    ");
        } else {
            text += "    state " + quoted({shownName(diagram.machine)}) + " as " + diagram.id + " {\n" +
                    bodyOf(diagram, "        ") + "    }\n";
        }
    }
    return context.write(text);
}

} // namespace inspector
