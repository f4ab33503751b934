// What a CallbackLedger makes of a frame, once its callbacks have their visits.
#include "analysis/rules/callback_ledger.h"

#include <algorithm>

namespace inspector {
namespace {

using Kind = LifecycleMistake::Kind;

/// How long a state may animate out, and so delay its `inactive` or the `topmost` of the one under it.
constexpr int64_t kAnimationFrames = 180;
/// A state that is on top for no longer than this need not be resumed.
constexpr int64_t kPassingFrames = 10;
/// One that is on top for less than this, and is not updated, may be loading.
constexpr int64_t kLoadingFrames = 300;
/// Keeps the work for each frame bounded.
constexpr std::ptrdiff_t kMostAwaitingInactive = 32;

} // namespace

void CallbackLedger::endFrame(const History& history, const Frame& frame, LifecycleMistakes& found) {
    Frame byVisit = frame;
    byVisit.judged = frame.judged && !m_now.crowded;
    for (const auto& [callback, key] : m_now.callbacks)
        assign(history.callback(callback), key, byVisit, found);

    // A game may drop all its states without callbacks as it shuts down.
    const bool shuttingDown = frame.last && frame.top == kNone;
    std::vector<Index> keysUntold;
    for (const CallbackCounts::Imbalance& wrong : m_counts.endFrame()) {
        if (!frame.judged || !m_counts.wasAnyTold())
            break;
        if (wrong.leaving != kNone && m_now.crowded && !shuttingDown)
            found.push_back({.kind = Kind::LeftUntold,
                             .state = wrong.leftState,
                             .transition = wrong.leaving,
                             .counted = true});
        if (wrong.leaving != kNone)
            keysUntold.push_back(wrong.key);
        if (wrong.inactiveTwice)
            found.push_back({.kind = Kind::InactiveTwice,
                             .state = wrong.key,
                             .at = *wrong.inactiveTwice,
                             .counted = true});
        if (wrong.activeTwice)
            found.push_back(
                {.kind = Kind::ActiveTwice, .state = wrong.key, .at = *wrong.activeTwice, .counted = true});
    }

    const Index topVisit = frame.top == kNone ? kNone : history.layer(frame.top).visit;
    for (Tracked& visit : m_visits) {
        if (visit.awaitsInactive)
            continue;
        visit.framesOnTop += visit.onTop ? frame.number - m_lastFrame : 0;
        visit.onTop = visit.leaving == kNone && (visit.visit == topVisit || frame.shape != Shape::Stack);
        // Only the tick that ends a frame tells whether the pattern has held.
        if (!m_now.redispatched && !frame.last && byVisit.judged)
            visit.now.update = visit.standing;
        visit.unsure |= m_now.crowded;
        judgeEntry(visit, byVisit, found);
        judgeUpdateAfterExit(visit, byVisit, found);
        if (frame.shape == Shape::Stack)
            judgeResuming(visit, byVisit, found);
        if (visit.leaving != kNone && byVisit.judged && !shuttingDown)
            judgeLeaving(visit, frame, std::ranges::binary_search(keysUntold, visit.key));
        visit.now = {};
    }
    dropLeftVisits(frame.number, found);
    m_lastFrame = frame.number;
    m_now = {};
}

void CallbackLedger::judgeEntry(Tracked& visit, const Frame& frame, LifecycleMistakes& found) {
    if (!visit.entered && visit.now.entered) {
        visit.entered = takeAdvance(visit.key, visit.token, kUnknown);
        visit.unsure |= !visit.entered && !frame.judged;
    }
    visit.everUpdated |= visit.now.update != Update::None;
    if (visit.entered || visit.unsure || visit.blamedUnentered || !frame.judged)
        return;
    if (visit.everUpdated)
        found.push_back({.kind = Kind::UpdatedEarly, .state = visit.state, .transition = visit.entering});
    else if (visit.exited)
        found.push_back({.kind = Kind::LeftUnentered,
                         .state = visit.state,
                         .transition = visit.leaving,
                         .at = *visit.exited});
    else if (visit.leaving != kNone && visit.framesOnTop >= kLoadingFrames)
        found.push_back({.kind = Kind::NeverEntered, .state = visit.state, .transition = visit.entering});
    else
        return;
    visit.blamedUnentered = true;
}

void CallbackLedger::judgeUpdateAfterExit(Tracked& visit, const Frame& frame,
                                          LifecycleMistakes& found) const {
    if (!visit.exited || visit.exited->frame >= frame.number || visit.now.update == Update::None ||
        visit.unsure || visit.blamedLate || !frame.judged)
        return;
    const bool fadesOut =
        visit.now.update == Update::Covered && frame.number - visit.exited->frame < kAnimationFrames;
    // A stack that is reported a frame after its callbacks: the update was the next state's.
    const bool reportedLate = visit.leaving != kNone && frame.number == visit.exited->frame + 1 &&
                              std::ranges::any_of(m_visits, [&](const Tracked& next) {
                                  return next.entering == visit.leaving && !next.now.toldActive &&
                                         std::ranges::count(m_advances, next.key, &Advance::key) > 0;
                              });
    if (fadesOut || reportedLate)
        return;
    visit.blamedLate = true;
    found.push_back({.kind = Kind::UpdatedLate, .state = visit.state, .at = *visit.exited});
}

/// A game may tell a new state that it is on top, or only an uncovered one. It may also obscure a state for
/// reasons that the stack does not show, and then resume it.
void CallbackLedger::judgeResuming(Tracked& visit, const Frame& frame, LifecycleMistakes& found) const {
    const Tracked::InFrame& now = visit.now;
    const int64_t covered = now.covered - (visit.leaving != kNone && now.covered > 0 ? 1 : 0);
    visit.resumesLeft += std::max(covered, now.toldObscured) - now.toldTopmost;
    if (visit.resumesLeft < 0 && frame.judged && !m_now.hasStray)
        found.push_back({.kind = Kind::ResumedTwice, .state = visit.state, .at = now.lastTopmost});
    const bool knowsItIsOnTop = visit.onTop && now.toldTopmost > 0 && now.toldObscured <= covered;
    visit.resumesLeft = std::clamp<int64_t>(visit.resumesLeft, 0, knowsItIsOnTop ? 0 : 1);

    const bool isTold = now.toldTopmost > 0 || now.toldActive;
    if (visit.uncovering != kNone) {
        const int64_t waited = frame.number - visit.waitingSince;
        const bool isOver = !visit.onTop || now.covered > 0 || visit.exited || waited >= kAnimationFrames;
        if (isOver && !isTold && waited > kPassingFrames && frame.judged)
            found.push_back({.kind = Kind::NotResumed, .state = visit.state, .transition = visit.uncovering});
        if (isOver || isTold)
            visit.uncovering = kNone;
    }
    const bool awaitsEntry = frame.reportsActive && !visit.entered && !visit.unsure;
    if (now.uncovering != kNone && visit.onTop && !isTold && visit.resumesLeft > 0 && !visit.exited &&
        !awaitsEntry && frame.judged && m_hasCallbacks) {
        visit.uncovering = now.uncovering;
        visit.waitingSince = frame.number;
    }
}

void CallbackLedger::judgeLeaving(Tracked& visit, const Frame& frame, bool counted) const {
    // A state that was never entered needs no `inactive`: it lay under another all along, or was still
    // loading.
    const bool neverBegan = frame.reportsActive && !visit.entered && !visit.unsure && !visit.everUpdated &&
                            (visit.framesOnTop == 0 || m_hasDispatches);
    const bool shownByToken = visit.token != 0 && !visit.unsure && m_keysWithTokens.contains(visit.key);
    if (visit.exited || neverBegan || !(counted || shownByToken))
        return;
    visit.awaitsInactive = true;
    visit.counted = counted;
    visit.waitingSince = frame.number;
}

void CallbackLedger::dropLeftVisits(int64_t frame, LifecycleMistakes& found) {
    std::ptrdiff_t awaiting = std::ranges::count_if(
        m_visits, [](const Tracked& visit) { return visit.awaitsInactive && !visit.exited; });
    for (Tracked& visit : m_visits) {
        if (!visit.awaitsInactive)
            continue;
        if (visit.exited) {
            visit.awaitsInactive = false;
        } else if (frame - visit.waitingSince >= kAnimationFrames || awaiting > kMostAwaitingInactive) {
            found.push_back({.kind = Kind::LeftUntold,
                             .state = visit.state,
                             .transition = visit.leaving,
                             .counted = visit.counted});
            visit.awaitsInactive = false;
            --awaiting;
        }
    }
    std::erase_if(m_visits,
                  [](const Tracked& visit) { return visit.leaving != kNone && !visit.awaitsInactive; });
}

void CallbackLedger::finish(int64_t frame, LifecycleMistakes& found) const {
    for (const Tracked& visit : m_visits) {
        if (visit.awaitsInactive) {
            if (!m_keysAnimatingOut.contains(visit.key))
                found.push_back({.kind = Kind::LeftUntold,
                                 .state = visit.state,
                                 .transition = visit.leaving,
                                 .counted = visit.counted});
            continue;
        }
        if (visit.uncovering != kNone && frame - visit.waitingSince > kPassingFrames)
            found.push_back({.kind = Kind::NotResumed, .state = visit.state, .transition = visit.uncovering});
        if (visit.unsure)
            continue;
        if (!visit.entered && !visit.blamedUnentered && visit.framesOnTop >= kLoadingFrames)
            found.push_back({.kind = Kind::NeverEntered, .state = visit.state, .transition = visit.entering});
        if (visit.exited && visit.standing != Update::None && !visit.blamedLate &&
            frame - visit.exited->frame > kPassingFrames)
            found.push_back({.kind = Kind::UpdatedLate, .state = visit.state, .at = *visit.exited});
    }
}

std::optional<int64_t> CallbackLedger::nextDeadline(int64_t frame) const {
    std::optional<int64_t> next;
    const auto consider = [&](int64_t deadline) {
        next = std::min(next.value_or(INT64_MAX), std::max(deadline, frame + 1));
    };
    for (const Tracked& visit : m_visits) {
        if (visit.awaitsInactive || visit.uncovering != kNone)
            consider(visit.waitingSince + kAnimationFrames);
        if (visit.exited && visit.standing != Update::None && !visit.blamedLate && !visit.unsure)
            consider(visit.exited->frame + (visit.standing == Update::Covered ? kAnimationFrames : 1));
    }
    return next;
}

} // namespace inspector
