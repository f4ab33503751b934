// Decides which transition each reported callback belongs to, and times it.
#pragma once

#include "history/history.h"

#include <unordered_map>

namespace inspector {

/// A game may report a callback before or after its change, and changes may nest. So a callback goes to the
/// latest transition of its frame that calls for it, else to the next one that does, else to the nearest.
class CallbackMatcher {
public:
    /// A callback belongs to its instance's next transition, or to one of this many before it.
    static constexpr Index kReach = 16;

    explicit CallbackMatcher(History& history) : m_history(history) {}

    /// Appends it to the history, and returns its index.
    Index begin(Callback callback);
    void end(Index instance, int64_t timeNs);
    /// The transition has just been appended.
    void claimWaiting(Index transition);
    void forget(Index instance) { m_instances.erase(instance); }

private:
    struct Expected {
        Index state;
        CallbackKind kind;
        Index transition;
    };
    struct PerInstance {
        std::vector<Expected> expected;
        /// How many of the instance's transitions `expected` has taken in.
        Index seen = 0;
        /// Callbacks since the last transition that no transition has called for.
        std::vector<Index> waiting;
        /// Callbacks that have not ended, outermost first.
        std::vector<Index> running;
    };

    void catchUp(Index instance, PerInstance& own, int64_t frame);
    Index take(PerInstance& own, Callback& callback, Index earliest);

    History& m_history;
    std::unordered_map<Index, PerInstance> m_instances;
};

} // namespace inspector
