// Applies changes to a history's stacks, and keeps the visits, edges and totals that follow from them.
#pragma once

#include "core/history.h"

#include <unordered_map>

namespace inspector {

class StackKeeper {
public:
    explicit StackKeeper(History& history) : m_history(history) {}

    struct Entry {
        Index state;
        /// The depth that this visit had in the old stack, or kNone for a new visit.
        Index from;
    };
    /// The new stack is the bottom `kept` layers, then `entries`. Fills in the transition's layers and
    /// appends it. False, with nothing changed, if the change does not fit the stack.
    bool apply(Transition transition, Index kept, const std::vector<Entry>& entries);
    /// Counts the transition just applied in its machine's edges, once it is known whether it was forced.
    void tally(Index index);

    struct Restored {
        Index state;
        int64_t enteredNs;
    };
    /// Opens an instance, or opens it again after lost history, on a stack that was already there.
    void open(Index instance, When at, const std::vector<Restored>& stack);
    /// Ends the instance's visits. Its stack stays on record.
    void close(Index instance, When at, bool lost);

    /// Charges a frame to the states entered since the last call; kUnknown charges nothing.
    void endFrame(int64_t durationNs);

private:
    struct Working {
        /// Bottom first.
        std::vector<Index> layers;
        /// The instance's last transition, if it left the stack empty, with what taking its edge back needs.
        Index emptiedBy = kNone;
        Index emptyEdge = kNone;
        Index emptyEdgeWasLast = kNone;
    };
    struct EdgeId {
        Index machine;
        EdgeKey key;
        bool operator==(const EdgeId&) const = default;
    };
    struct EdgeHash {
        size_t operator()(const EdgeId& id) const;
    };

    Index beginVisit(Index state, Index entered);
    void endVisit(Index visit, Index left, int64_t timeNs);

    History& m_history;
    std::vector<Working> m_working;
    std::unordered_map<EdgeId, Index, EdgeHash> m_edges;
    /// The states entered in this frame, as a set and as a list.
    std::vector<bool> m_enteredInFrame;
    std::vector<Index> m_statesInFrame;
    /// The visits that the transition being applied may move or end.
    std::vector<Index> m_loose;
};

} // namespace inspector
