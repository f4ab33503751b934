// The words that every diagram of a graph shares, whether it is painted or written as text.
#pragma once

#include "history/graph.h"

namespace inspector {

/// Every edge, or each state under its main way in.
enum class DiagramView : uint8_t { Graph, Map };
enum class EdgeLabels : uint8_t { Trigger, Kind, None };

/// The words on an arrow, without its count; on one line, and cut short if they are long.
std::string edgeLabel(const GraphEdge& edge, EdgeLabels labels);

/// The text's lines. Characters that cannot be shown, or that XML forbids, become escapes such as `\u001b`.
std::vector<std::string> visibleLines(std::string_view text);
/// The same for a name in a diagram: one too long for some renderer loses its middle.
std::vector<std::string> shownLines(std::string_view name);
/// The same on one line, with `\n` for each break.
std::string shownName(std::string_view name);

/// Its status, else "4 of 12 runs ended here" in a graph of several runs; or nothing.
std::string nodeNote(const Graph& graph, const GraphNode& node);

} // namespace inspector
