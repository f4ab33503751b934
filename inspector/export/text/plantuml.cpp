// A PlantUML state diagram.
#include "export/export_context.h"
#include "export/text/text_diagram.h"
#include "words/diagram_labels.h"
#include "words/labels.h"

namespace inspector {
namespace {

/// All punctuation is escaped: the preprocessor would run `%date()`, and Creole would read `**`.
std::string escaped(const std::vector<std::string>& lines) {
    const auto escape = [](char c) -> std::string {
        if (isLetterOrDigit(c) || c == ' ')
            return {};
        return "<U+00" + QByteArray(1, c).toHex().toUpper().toStdString() + '>';
    };
    const std::string text = escapedLines(lines, "\\n", escape);
    return text.find_first_not_of(' ') == std::string::npos ? "<U+0020>" : text;
}

std::string arrowOf(const TextDiagram::Edge& edge) {
    std::vector<std::string> looks;
    for (const std::string& look : {edge.colour, edge.style}) {
        if (!look.empty())
            looks.push_back(look);
    }
    return '-' + (looks.empty() ? "" : '[' + joined(looks, ",") + ']') + (edge.backward ? "up->" : "->");
}

std::string bodyOf(const TextDiagram& diagram, const std::string& indent) {
    std::string text;
    for (const TextDiagram::Node& node : diagram.nodes) {
        text += indent + "state \"" + escaped(node.lines) + "\" as " + node.id + ' ' + node.fill +
                (node.absent ? " ##[dashed]7a8394\n" : "\n");
        if (!node.note.empty())
            text += indent + node.id + " : " + node.note + '\n';
    }
    for (const TextDiagram::Edge& edge : diagram.edges)
        text += indent + diagram.idOf(edge.from) + ' ' + arrowOf(edge) + ' ' + diagram.idOf(edge.to) + " : " +
                edge.label + '\n';
    return text;
}

} // namespace

std::optional<Error> writePlantUml(const ExportContext& context) {
    std::string text = "@startuml\nhide empty description\nskinparam shadowing false\n"
                       "skinparam ArrowColor #7a8394\nskinparam StateBorderColor #7a8394\n";
    if (!context.options.title.empty())
        text += "title " + escaped(shownLines(context.options.title)) + '\n';
    const std::vector<TextDiagram> diagrams = textDiagramsOf(context.graphs());
    for (const TextDiagram& diagram : diagrams) {
        if (diagrams.size() == 1) {
            text += bodyOf(diagram, "");
        } else {
            text += "state \"" + escaped({shownName(diagram.machine)}) + "\" as " + diagram.id +
                    " #f4f5f8 {\n" + bodyOf(diagram, "    ") + "}\n";
        }
    }
    return context.write(text + "@enduml\n");
}

} // namespace inspector
