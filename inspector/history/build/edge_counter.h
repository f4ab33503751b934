// Counts a history's transitions as its machines' edges and entries, with the trigger of each.
#pragma once

#include "base/index_map.h"
#include "format/edges.h"
#include "history/history.h"

#include <unordered_map>

namespace inspector {

class EdgeCounter {
public:
    explicit EdgeCounter(History& history) : m_history(history) {}

    /// What the StackKeeper knows of a transition anyway, and is slow to look up.
    struct Tops {
        /// The top states around it.
        Index before = kNone;
        Index after = kNone;
        /// How many visits it began, and whether the top one is among them.
        Index entered = 0;
        bool entersTop = false;
    };
    /// Counts the history's last transition, once it is known whether it was forced.
    void count(const Transition& transition, Index machine, const Tops& tops);
    /// The instance's next transition follows no earlier one.
    void reset(Index instance);

private:
    struct PerInstance {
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

    /// Into the machine's edges.
    Index findOrAdd(Machine& machine, const EdgeId& id);
    void takeBackEmptying(Machine& machine, const PerInstance& own);
    void add(EdgeTally& edge, Index machine, Index edgeIndex);
    void countTrigger(EdgeTally& edge, Index machine, Index edgeIndex, Index transition);
    void countEntries(Machine& machine, Index edgeIndex, Index machineIndex);

    History& m_history;
    std::vector<PerInstance> m_instances;
    IndexMap<EdgeId, EdgeHash> m_edges;
    /// Into a machine's entries, by the machine, the edge and the two states.
    std::unordered_map<std::string, Index> m_entries;
    /// By the machine, the edge, the source and the text.
    std::unordered_map<std::string, uint64_t> m_triggers;
    std::string m_key;
    /// Until a context has a reason or an ID, no time is spent looking for triggers.
    bool m_gameSaysWhy = false;
    Index m_contextsSeen = 0;
};

} // namespace inspector
