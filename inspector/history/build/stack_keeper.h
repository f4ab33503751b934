// Applies changes to a history's stacks, and keeps the visits, edges and totals that follow from them.
#pragma once

#include "base/index_map.h"
#include "format/edges.h"
#include "history/history.h"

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
    /// appends it. False, with the history unchanged, if the change does not fit the stack.
    bool apply(Transition& transition, Index kept, const std::vector<Entry>& entries);
    /// Counts the transition just applied in its machine's edges, once it is known whether it was forced.
    void tally(const Transition& transition);

    struct Restored {
        Index state;
        int64_t enteredNs;
    };
    /// Opens an instance, or opens it again after lost history, on a stack that was already there.
    void open(Index instance, When at, const std::vector<Restored>& stack);
    /// Ends the instance's visits. Its stack stays on record.
    void close(Index instance, When at, bool lost);

    /// kNone unless the instance is open.
    Index machineOf(Index instance) const { return m_instances[instance].machine; }

    /// Charges a frame to the states entered since the last call; kUnknown charges nothing.
    void endFrame(int64_t durationNs);

private:
    /// A copy of what the history knows of a layer, for speed.
    struct CachedLayer {
        Index layer;
        Index visit;
        Index state;
        int64_t enteredNs;
    };
    struct PerInstance {
        Index machine = kNone;
        /// Bottom first.
        std::vector<CachedLayer> layers;
        format::EdgeTracker<Index, kNone> edges;
        /// The instance's last transition to leave the stack empty, with what taking its edge back needs.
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
        size_t operator()(const EdgeId& id) const {
            const uint64_t states = uint64_t{id.key.from} << 32 | id.key.to;
            return states ^
                   (uint64_t{id.machine} << 4 | static_cast<unsigned>(id.key.kind) << 1 | id.key.forced)
                       << 16;
        }
    };

    /// Fills m_moved. False if an entry names a layer that is kept, missing or taken by another.
    bool takeMovedVisits(const std::vector<CachedLayer>& layers, Index kept,
                         const std::vector<Entry>& entries);
    Index beginVisit(Index state, Index entered);
    void endVisit(const CachedLayer& held, Index left, int64_t timeNs);

    History& m_history;
    std::vector<PerInstance> m_instances;
    IndexMap<EdgeId, EdgeHash> m_edges;
    /// The states entered in this frame, as a set and as a list.
    std::vector<uint8_t> m_enteredInFrame;
    std::vector<Index> m_statesInFrame;
    /// By old depth: the visits that the transition being applied moves. The others have no `visit`.
    std::vector<CachedLayer> m_moved;
    /// The top state before the transition just applied.
    Index m_topBefore = kNone;
};

} // namespace inspector
