// A graph reduced to what DOT, Mermaid and PlantUML all say: IDs, labels and kinds of line.
#pragma once

#include "history/graph.h"

namespace inspector {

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
    };
    struct Edge {
        /// Into `nodes`; kNone is the empty stack.
        Index from = kNone;
        Index to = kNone;
        /// "push ×4". It needs no escaping.
        std::string label;
        /// It leads back up the picture, to a state that play reached earlier.
        bool backward = false;
        bool isPop = false;
        /// "dashed", "dotted", "bold" or empty: DOT and PlantUML agree on these.
        std::string style;
        /// Empty for the usual one.
        std::string colour;
    };
    std::string id;
    std::string machine;
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    /// Too large to lay out in the order first seen: `backward` goes by distance from the first state.
    bool big = false;

    /// Mermaid and PlantUML both write the empty stack as "[*]".
    std::string idOf(Index node) const { return node == kNone ? "[*]" : nodes[node].id; }
};

std::vector<TextDiagram> textDiagramsOf(const std::vector<Graph>& graphs);

/// Joins lines with `lineBreak`, writing each ASCII character for which `escape` gives any text as that text.
std::string escapedLines(const std::vector<std::string>& lines, std::string_view lineBreak,
                         std::string (*escape)(char));
bool isLetterOrDigit(char c);

} // namespace inspector
