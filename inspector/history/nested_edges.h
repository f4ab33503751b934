// Where a diagram draws what is nested: an edge between nested states, and a machine inside a state.
#pragma once

#include "history/graph.h"
#include "history/queries.h"

#include <utility>

namespace inspector {

/// Moves the ends of an edge outward, to the siblings at which their paths part. If one end lies inside the
/// other, it stops at that one's child. `parentOf` gives kNone for an outermost state.
template <class ParentOf>
std::pair<Index, Index> liftedEnds(Index from, Index to, const ParentOf& parentOf) {
    const auto depthOf = [&](Index node) {
        Index depth = 0;
        for (; node != kNone; node = parentOf(node))
            ++depth;
        return depth;
    };
    Index fromDepth = depthOf(from);
    Index toDepth = depthOf(to);
    for (; fromDepth > toDepth && parentOf(from) != to; --fromDepth)
        from = parentOf(from);
    for (; toDepth > fromDepth && parentOf(to) != from; --toDepth)
        to = parentOf(to);
    while (fromDepth == toDepth && from != to && parentOf(from) != parentOf(to)) {
        from = parentOf(from);
        to = parentOf(to);
    }
    return {from, to};
}

/// The node of `outer` that the machine of `inner` lives in, or kNone. Linear.
inline Index homeNodeOf(const Graph& inner, const Graph& outer) {
    for (Index node = 0; node < outer.nodes.size() && inner.homeMachine == outer.machine; ++node) {
        if (isHomeState(inner.homeState, outer.nodes[node].name, outer.shape))
            return node;
    }
    return kNone;
}

} // namespace inspector
