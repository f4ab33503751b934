// Where a diagram draws what is nested: an edge between nested states, and a machine inside a state.
#pragma once

#include "history/graph.h"

#include <unordered_map>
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

/// Finds the states of one machine in which other machines live, by the names that isHomeState() takes.
class HomeNodes {
public:
    explicit HomeNodes(const Graph& outer) : m_machine(outer.machine) {
        for (Index node = 0; node < outer.nodes.size(); ++node) {
            m_nodes.emplace(outer.nodes[node].name, node);
            if (outer.shape == Shape::Nested)
                m_nodes.emplace(splitPath(outer.nodes[node].name).back(), node);
        }
    }

    /// The first node that the machine of `inner` lives in, or kNone.
    Index of(const Graph& inner) const {
        const auto found = m_nodes.find(inner.homeState);
        return inner.homeMachine == m_machine && found != m_nodes.end() ? found->second : kNone;
    }

private:
    std::string m_machine;
    std::unordered_map<std::string, Index> m_nodes;
};

} // namespace inspector
