// Follows what each visit of one instance has been told, and finds where that breaks the life cycle.
//
// A frame's transitions, callbacks and dispatches come in any order, so they are gathered and judged at its
// end.
#pragma once

#include "analysis/rules/callback_counts.h"
#include "history/queries.h"

#include <optional>
#include <set>
#include <vector>

namespace inspector {

struct LifecycleMistake {
    enum class Kind : uint8_t {
        ActiveTwice,
        InactiveTwice,
        LeftUntold,
        NeverEntered,
        LeftUnentered,
        UpdatedEarly,
        UpdatedLate,
        ResumedTwice,
        NotResumed,
    };
    Kind kind = Kind::ActiveTwice;
    Index state = kNone;
    /// Where it is: at this transition, or else at `at`.
    Index transition = kNone;
    When at;
    /// CallbackCounts shows it too.
    bool counted = false;
};
using LifecycleMistakes = std::vector<LifecycleMistake>;

/// A `key` is as for CallbackCounts. The history is passed in each time, since snapshots come and go.
class CallbackLedger {
public:
    struct Frame {
        int64_t number = 0;
        /// The stack's top Layer at its end.
        Index top = kNone;
        Shape shape = Shape::Stack;
        /// False if part of it may be missing, or was forced.
        bool judged = true;
        /// The instance or the game ends in it.
        bool last = false;
        /// The machine is known to report `active`.
        bool reportsActive = false;
    };

    /// A visit that was under way when the history began.
    void restore(const History& history, Index visit, Index key);
    void enter(const History& history, Index visit, Index key);
    void leave(Index visit, Index transition);
    /// After a transition's leave() and enter().
    void changeTop(const History& history, Index transition);
    void addCallback(Index callback, Index key);
    void addDispatch(const History& history, Index dispatch);

    void endFrame(const History& history, const Frame& frame, LifecycleMistakes& found);
    /// After the last endFrame(): gives up on the callbacks that are still awaited.
    void finish(int64_t frame, LifecycleMistakes& found) const;
    /// The next frame that needs an endFrame() even if nothing happens in it.
    std::optional<int64_t> nextDeadline(int64_t frame) const;
    bool hasCallbacks() const { return m_hasCallbacks; }

private:
    enum class Update : uint8_t { None, Covered, OnTop };
    struct Tracked {
        Index visit = kNone;
        Index state = kNone;
        Index key = kNone;
        uint64_t token = 0;
        /// Transitions.
        Index entering = kNone;
        Index leaving = kNone;
        /// It was told that it is active; that it is inactive.
        bool entered = false;
        std::optional<When> exited;
        /// Its callbacks may be missing from the history, or be a namesake's.
        bool unsure = false;
        /// Each of these is reported once.
        bool blamedUnentered = false;
        bool blamedLate = false;
        bool everUpdated = false;
        /// What the last whole Dispatch gives it in each frame.
        Update standing = Update::None;
        int64_t framesOnTop = 0;
        bool onTop = false;
        /// How often it may still be told that it is on top.
        int64_t resumesLeft = 1;
        /// The transition that uncovered it, while it waits to be told so.
        Index uncovering = kNone;
        /// The frame of that, or of `leaving` while it waits for `inactive`.
        int64_t waitingSince = 0;
        /// It left in an earlier frame, and whether the counts missed a callback then.
        bool awaitsInactive = false;
        bool counted = false;

        struct InFrame {
            bool entered = false;
            bool toldActive = false;
            Update update = Update::None;
            int64_t covered = 0;
            int64_t toldObscured = 0;
            int64_t toldTopmost = 0;
            When lastTopmost;
            Index uncovering = kNone;
        } now;
    };
    /// An `active` that came before its visit began.
    struct Advance {
        Index key;
        uint64_t token;
        int64_t frame;
    };

    // callback_ledger.cpp gathers, and gives each callback to a visit.
    Tracked& add(const History& history, Index visit, Index key);
    Tracked* find(Index visit);
    std::vector<Tracked*> candidatesFor(const Callback& callback, Index key);
    void assign(const Callback& callback, Index key, const Frame& frame, LifecycleMistakes& found);
    void assignActive(const Callback& callback, Index key, const std::vector<Tracked*>& candidates);
    void assignInactive(const Callback& callback, Index key, const std::vector<Tracked*>& candidates,
                        const Frame& frame, LifecycleMistakes& found);
    bool takeAdvance(Index key, uint64_t token, int64_t earliestFrame);

    // callback_verdicts.cpp judges.
    void judgeEntry(Tracked& visit, const Frame& frame, LifecycleMistakes& found);
    void judgeUpdateAfterExit(Tracked& visit, const Frame& frame, LifecycleMistakes& found) const;
    void judgeResuming(Tracked& visit, const Frame& frame, LifecycleMistakes& found) const;
    void judgeLeaving(Tracked& visit, const Frame& frame, bool counted) const;
    void dropLeftVisits(int64_t frame, LifecycleMistakes& found);

    /// By visit: those on the stack, those that left in this frame, and those that await `inactive`.
    std::vector<Tracked> m_visits;
    std::vector<Advance> m_advances;
    CallbackCounts m_counts;
    /// The keys whose callbacks have been seen to carry their visits' tokens.
    std::set<Index> m_keysWithTokens;
    /// The keys that have been told `inactive` only some frames after they left.
    std::set<Index> m_keysAnimatingOut;
    int64_t m_lastFrame = 0;
    bool m_hasCallbacks = false;
    bool m_hasDispatches = false;
    /// The instance was under way when the history began.
    bool m_restored = false;

    struct InFrame {
        /// Each with its key.
        std::vector<std::pair<Index, Index>> callbacks;
        size_t left = 0;
        /// Too many visits left to keep them all, so only the counts can judge.
        bool crowded = false;
        /// A transition or a Dispatch replaced what was standing.
        bool redispatched = false;
        /// A callback fitted no visit: the game may have made changes that its stack does not show.
        bool hasStray = false;
    } m_now;
};

} // namespace inspector
