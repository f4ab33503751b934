// The words that every diagram of a graph shares, whether it is painted or written as text.
#pragma once

#include "history/state_map.h"

namespace inspector {

/// Every edge, or each state under its main way in.
enum class DiagramView : uint8_t { Graph, Map };
enum class EdgeLabels : uint8_t { Trigger, Kind, None };
/// The view for whoever has not chosen one: the map, once every edge would be too many to read.
DiagramView viewBySize(const Graph& graph);

/// The words on an arrow, without its count; on one line, and cut short if they are long.
std::string edgeLabel(const GraphEdge& edge, EdgeLabels labels);

/// The text's lines. Characters that cannot be shown, or that XML forbids, become escapes such as `\u001b`.
std::vector<std::string> visibleLines(std::string_view text);
/// The same for a name in a diagram: one too long for some renderer loses its middle.
std::vector<std::string> shownLines(std::string_view name);
/// The same on one line, with `\n` for each break.
std::string shownName(std::string_view name);

/// "enemy", or "enemy in Gameplay" for a machine inside a state.
std::string machineHeading(const Graph& graph);
/// Its status, else "4 of 12 runs ended here" in a graph of several runs; or nothing.
std::string nodeNote(const Graph& graph, const GraphNode& node);
/// "Air/Fall → Ground/Land: landed ×12", with whole names: one of the edges that a line stands for.
std::string edgeTitle(const Graph& graph, const GraphEdge& edge, bool figures = true);
/// "999", "1.2k", "12k", "3.4M": never much wider than three digits.
std::string compactCount(uint64_t count);
/// "12 more": on a folded state, and after the states that a region has room for.
std::string moreText(size_t hidden);
/// "3 visits"; for a member of a set "3 openings".
std::string visitsText(uint64_t visits, Shape shape);
/// "from 22 states" for a hub, "+2" for a state with other ways in than its main one; or nothing.
std::string waysInText(const MapNode& node);

} // namespace inspector
