// Parts of a graph.
#pragma once

#include "history/graph.h"

#include <functional>

namespace inspector {

/// Leaves these nodes, in this order, and the edges and entries between them.
void keepNodes(Graph& graph, const std::vector<Index>& kept);
/// The entries go with their edges.
void keepEdges(Graph& graph, const std::function<bool(const GraphEdge&)>& isKept);

/// Whether `node` is `outer`, or is nested in it. kNone is within nothing.
bool isWithin(const Graph& graph, Index node, Index outer);
/// By node: whether a filter's `around`, `radius` and `minCount` leave it. The edges that `minCount` drops
/// must be gone already.
std::vector<bool> nodesChosenBy(const Graph& graph, const GraphFilter& filter);
/// What GraphFilter::around leaves of a graph that is built already.
Graph neighbourhoodOf(Graph graph, const std::string& state, int radius);

} // namespace inspector
