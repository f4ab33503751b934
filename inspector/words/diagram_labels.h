// The words and the order that every diagram of a graph shares, whether it is painted or written as text.
#pragma once

#include "history/graph.h"

namespace inspector {

/// The text's lines. Characters that cannot be shown, or that XML forbids, become escapes such as `\u001b`.
std::vector<std::string> visibleLines(std::string_view text);
/// The same for a name in a diagram: one too long for some renderer loses its middle.
std::vector<std::string> shownLines(std::string_view name);
/// The same on one line, with `\n` for each break.
std::string shownName(std::string_view name);

/// Its status, else "4 of 12 runs ended here" in a graph of several runs; or nothing.
std::string nodeNote(const Graph& graph, const GraphNode& node);

/// With more states, ranks in the order first seen make so many long edges that Graphviz takes minutes, so
/// they go by distance instead.
constexpr size_t kMostStatesInPlayOrder = 30;
/// Too large for Graphviz to lay out with edge labels in good time.
constexpr bool isBigGraph(size_t nodes, size_t edges) {
    return nodes > 80 || edges > 160;
}
/// The distance of each node from node 0. In a big graph edges count either way, which leaves no long ones.
/// Each part that node 0 does not reach counts from its own first node.
std::vector<Index> distancesFromFirst(Index nodes, const std::vector<std::pair<Index, Index>>& edges);

} // namespace inspector
