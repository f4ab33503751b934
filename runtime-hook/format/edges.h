// What an edge of the graph is. The inspector counts edges with this, and the hook matches `from` and `to`.
//
// An edge leads from the top state before a transition to the top state after it. There is one exception: a
// transition that empties a stack, and the next one if it refills the stack in the same frame, are one edge
// together. So an edge to the empty stack is certain only when its frame is over.
#pragma once

#include "records.h"

namespace statescope::format {

template <class State>
struct Edge {
    State from;
    State to;
    /// It takes the place of the edge to the empty stack that the instance's previous transition made.
    bool refills;
};

/// Follows one instance. `kEmpty` is the State that stands for the empty stack.
template <class State, State kEmpty>
class EdgeTracker {
public:
    /// For the instance's next transition, given the top states around it.
    Edge<State> edgeOf(State before, State after, int64_t frame) const {
        const bool refills =
            before == kEmpty && after != kEmpty && frame != kUnknown && frame == m_emptiedInFrame;
        return {refills ? m_topBeforeEmptied : before, after, refills};
    }

    /// For each transition that leaves the stack empty.
    void noteEmptied(State before, int64_t frame) {
        m_topBeforeEmptied = before;
        m_emptiedInFrame = before != kEmpty ? frame : kUnknown;
    }

private:
    State m_topBeforeEmptied = kEmpty;
    int64_t m_emptiedInFrame = kUnknown;
};

} // namespace statescope::format
