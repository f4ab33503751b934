// Counts an instance's `active` and `inactive` callbacks against its visits, state by state. What does not
// add up here is certain even without tokens, and is what `lifecycle` calls an error.
#pragma once

#include "history/history.h"

#include <map>
#include <optional>
#include <vector>

namespace inspector {

/// A `key` stands for all states of one name: a callback names a state but not its parents.
class CallbackCounts {
public:
    /// Of one state, in one frame.
    struct Imbalance {
        Index key = kNone;
        /// If more visits left than were told: the last transition that ended one, and its state.
        Index leaving = kNone;
        Index leftState = kNone;
        std::optional<When> activeTwice;
        std::optional<When> inactiveTwice;
    };

    /// A visit that was under way when the history began.
    void restore(Index key) { ++m_balances[key].onStack; }
    void enter(Index key) { ++m_frame[key].entered; }
    void leave(Index key, Index state, Index transition);
    /// Takes `active` and `inactive`.
    void tell(Index key, const Callback& callback);
    bool wasEverTold(Index key) const;
    bool wasAnyTold() const { return m_anyTold; }
    /// Callbacks may come before or after their change, so they are compared only now.
    std::vector<Imbalance> endFrame();

private:
    struct FrameCounts {
        int64_t entered = 0;
        int64_t left = 0;
        int64_t actives = 0;
        int64_t inactives = 0;
        /// What to say if the counts turn out wrong.
        Imbalance suspected;
    };
    struct Balance {
        int64_t onStack = 0;
        /// Of those, the visits not yet told that they are active, and those already told that they are not.
        int64_t awaitingActive = 0;
        int64_t toldInactive = 0;
        std::optional<CallbackKind> last;
    };

    std::map<Index, Balance> m_balances;
    std::map<Index, FrameCounts> m_frame;
    bool m_anyTold = false;
};

} // namespace inspector
