// The map of a graph: a tree in which each state hangs under its main way in.
#pragma once

#include "history/graph.h"

namespace inspector {

/// A state that is entered from this many others is a hub.
constexpr Index kHubSources = 8;

struct MapNode {
    /// Its main way in: the last step of the shortest path from the start, the most used among equals. What
    /// was forced, or is only expected, counts where nothing else leads to the state. `from` is kNone at the
    /// start, and `edge` is kNone too if there is no way in.
    GraphEntry way;
    /// What it hangs under: `way.from`, or kNone for a hub.
    Index parent = kNone;
    /// In the order of Graph::nodes, so a state that is new comes last.
    std::vector<Index> children;
    /// How many states hang below it, at any depth.
    Index descendants = 0;
    /// How many other states it is entered from, and how many of those are not `way.from`.
    Index sources = 0;
    Index otherWays = 0;
    /// It stands apart, with its own branch. A state that the machine starts in is never one.
    bool isHub = false;
};

struct StateMap {
    /// Parallel to Graph::nodes.
    std::vector<MapNode> nodes;
    /// The roots. Every state is in exactly one tree. `unreached` are those that no path from the start leads
    /// to: they were never visited, or a filter cut the way.
    std::vector<Index> starts;
    std::vector<Index> hubs;
    std::vector<Index> unreached;
    /// Every state, each after its parent.
    std::vector<Index> order;
};

/// From the graph's entries, and from those of its edges that no run at hand took. Linear.
StateMap makeStateMap(const Graph& graph);

} // namespace inspector
