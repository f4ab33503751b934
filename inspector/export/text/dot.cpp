// Graphviz's DOT.
#include "export/export_context.h"
#include "export/text/text_diagram.h"
#include "words/diagram_labels.h"

namespace inspector {
namespace {

std::string quoted(const std::vector<std::string>& lines) {
    const auto escape = [](char c) -> std::string {
        if (c == '&')
            return "&amp;";
        return c == '\\' || c == '"' ? std::string{'\\', c} : "";
    };
    return '"' + escapedLines(lines, "\\n", escape) + '"';
}

std::string bodyOf(const TextDiagram& diagram, const std::string& indent) {
    const std::string start = "start_" + diagram.id;
    const std::string end = "end_" + diagram.id;
    const std::string marker = R"( [label="", shape=point, width=0.18, color="#535c6c")";
    std::string text;
    if (std::ranges::count(diagram.edges, kNone, &TextDiagram::Edge::from) > 0)
        text += indent + start + marker + "];\n";
    for (const TextDiagram::Node& node : diagram.nodes) {
        // Dashes say that a state is absent; any other note needs words.
        std::vector<std::string> lines = node.lines;
        if (!node.absent && !node.note.empty())
            lines.push_back('(' + node.note + ')');
        text += indent + node.id + " [label=" + quoted(lines) + ", color=\"" + node.colour +
                "\", fillcolor=\"" + node.fill + '"';
        if (node.absent)
            text += ", style=\"rounded,dashed\", tooltip=" + quoted({node.note});
        text += "];\n";
    }
    if (std::ranges::count(diagram.edges, kNone, &TextDiagram::Edge::to) > 0)
        text += indent + end + marker + ", peripheries=2];\n";
    for (const TextDiagram::Edge& edge : diagram.edges) {
        const std::string& from = edge.from == kNone ? start : diagram.nodes[edge.from].id;
        const std::string& to = edge.to == kNone ? end : diagram.nodes[edge.to].id;
        // Graphviz ranks by the direction in which edges are written, so that is always the order of play.
        text.append(indent).append(edge.backward ? to : from).append(" -> ") += edge.backward ? from : to;
        text += " [label=\"" + edge.label + '"';
        if (edge.backward)
            text += ", dir=back";
        if (edge.isPop)
            text += edge.backward ? ", arrowtail=empty" : ", arrowhead=empty";
        if (!edge.style.empty())
            text += ", style=" + edge.style;
        if (!edge.colour.empty())
            text += ", color=\"" + edge.colour + '"';
        text += "];\n";
    }
    return text;
}

} // namespace

std::optional<Error> writeDot(const ExportContext& context) {
    const std::vector<TextDiagram> diagrams = textDiagramsOf(context.graphs());
    std::string text = "digraph flow {\n    graph [fontname=\"Helvetica\", labelloc=t, nodesep=0.4";
    if (std::ranges::any_of(diagrams, &TextDiagram::big))
        text += ", nslimit=2, nslimit1=2, mclimit=0.3";
    if (!context.options.title.empty())
        text += ", label=" + quoted(shownLines(context.options.title));
    text += "];\n    node [fontname=\"Helvetica\", fontsize=12, shape=box, style=\"rounded,filled\"];\n"
            "    edge [fontname=\"Helvetica\", fontsize=10, color=\"#7a8394\", arrowsize=0.8];\n";
    for (const TextDiagram& diagram : diagrams) {
        if (diagrams.size() == 1) {
            text += bodyOf(diagram, "    ");
        } else {
            text += "    subgraph cluster_" + diagram.id +
                    " {\n        graph [label=" + quoted(shownLines(diagram.machine)) +
                    ", style=rounded, color=\"#d0d5de\"];\n" + bodyOf(diagram, "        ") + "    }\n";
        }
    }
    return context.write(text + "}\n");
}

} // namespace inspector
