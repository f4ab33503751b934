// Graphs reduced to what DOT, Mermaid and PlantUML all say: IDs, labels, kinds of line, and what is in what.
#pragma once

#include "export/export_context.h"

namespace inspector {

struct TextEdge {
    /// Into TextDiagram::nodes; kNone is the empty stack, or the parent whose scope this is.
    Index from = kNone;
    Index to = kNone;
    /// The game's words, still to be escaped; or empty.
    std::string trigger;
    /// What follows them: "push ×4", " ×4". It needs no escaping.
    std::string label;
    /// It leads back up the picture, to a state that play reached earlier.
    bool backward = false;
    bool isPop = false;
    /// "dashed", "dotted", "bold" or empty: DOT and PlantUML agree on these.
    std::string style;
    /// Empty for the usual one.
    std::string colour;
};

/// Siblings, and the edges among them. Mermaid draws no edge that leaves a composite state.
struct TextScope {
    std::vector<Index> nodes;
    std::vector<TextEdge> edges;
};

struct TextDiagram {
    struct Node {
        /// Letters, digits and underscores, unique in the whole file. It is made from the name, so that a new
        /// state does not change the lines of the others.
        std::string id;
        /// From shownLines(): still to be escaped.
        std::vector<std::string> lines;
        /// "never visited", "4 of 12 runs ended here", or empty.
        std::string note;
        /// As "#rrggbb", for a white page.
        std::string colour;
        std::string fill;
        bool absent = false;
        /// The states nested in it, and the machines that live in it.
        TextScope inner;
        std::vector<TextDiagram> regions;

        bool isComposite() const { return !inner.nodes.empty() || !regions.empty(); }
    };
    std::string id;
    std::string machine;
    std::vector<Node> nodes;
    TextScope outermost;
    /// Too large to lay out in the order first seen: `backward` goes by distance from the first state.
    bool big = false;

    /// Mermaid and PlantUML both write kNone as "[*]".
    std::string idOf(Index node) const { return node == kNone ? "[*]" : nodes[node].id; }
};

/// One for each exported machine that is not inside another of them.
std::vector<TextDiagram> textDiagramsOf(const ExportContext& context);
bool readsLeftToRight(const ExportOptions& options);

/// Joins lines with `lineBreak`, writing each ASCII character for which `escape` gives any text as that text.
std::string escapedLines(const std::vector<std::string>& lines, std::string_view lineBreak,
                         std::string (*escape)(char));
bool isLetterOrDigit(char c);

} // namespace inspector
