// Gathers a frame's evidence, and gives each callback to a visit.
#include "analysis/rules/callback_ledger.h"

#include <algorithm>

namespace inspector {
namespace {

/// These keep the work for each callback bounded.
constexpr size_t kMostLeftInFrame = 64;
constexpr size_t kMostAdvances = 32;

uint64_t tokenOf(const History& history, Index visit) {
    const SharedVector<VisitToken>& tokens = history.tokens();
    const Index at = tokens.countWhile([&](const VisitToken& token) { return token.visit < visit; });
    return at < tokens.size() && tokens[at].visit == visit ? tokens[at].token : 0;
}

Index visitOf(const History& history, Index layer) {
    return layer == kNone ? kNone : history.layer(layer).visit;
}

bool isUpdated(const format::DispatchLayer& layer) {
    const auto got = [&](Phase phase) { return layer.amount[static_cast<int>(phase)] != 0; };
    return got(Phase::Input) || got(Phase::Simulate);
}

/// The oldest of the visits with the highest rank above 0, or null. If several on the stack share that rank,
/// it is a guess, and they become unsure.
template <class Visit, class Rank>
Visit* choose(const std::vector<Visit*>& candidates, Rank rankOf) {
    Visit* best = nullptr;
    for (Visit* visit : candidates) {
        if (rankOf(*visit) > (best ? rankOf(*best) : 0))
            best = visit;
    }
    for (Visit* visit : candidates) {
        if (best && visit != best && visit->leaving == kNone && rankOf(*visit) == rankOf(*best))
            visit->unsure = best->unsure = true;
    }
    return best;
}

} // namespace

CallbackLedger::Tracked& CallbackLedger::add(const History& history, Index visit, Index key) {
    return m_visits.emplace_back(Tracked{
        .visit = visit, .state = history.visit(visit).state, .key = key, .token = tokenOf(history, visit)});
}

CallbackLedger::Tracked* CallbackLedger::find(Index visit) {
    const auto found = std::ranges::lower_bound(m_visits, visit, {}, &Tracked::visit);
    return found == m_visits.end() || found->visit != visit ? nullptr : &*found;
}

void CallbackLedger::restore(const History& history, Index visit, Index key) {
    add(history, visit, key).unsure = true;
    m_counts.restore(key);
    m_restored = true;
}

void CallbackLedger::enter(const History& history, Index visit, Index key) {
    Tracked& added = add(history, visit, key);
    added.entering = history.visit(visit).entered;
    added.now.entered = true;
    m_counts.enter(key);
}

void CallbackLedger::leave(Index visit, Index transition) {
    Tracked* left = find(visit);
    if (!left)
        return;
    left->leaving = transition;
    m_counts.leave(left->key, left->state, transition);
    if (++m_now.left > kMostLeftInFrame) {
        m_now.crowded = true;
        m_visits.erase(m_visits.begin() + (left - m_visits.data()));
    }
}

void CallbackLedger::changeTop(const History& history, Index transition) {
    m_now.redispatched = true;
    for (size_t i = 0; m_hasDispatches && i < m_visits.size(); ++i)
        m_visits[i].standing = Update::None;
    const Transition& made = history.transition(transition);
    Tracked* before = find(visitOf(history, made.before));
    Tracked* after = find(visitOf(history, made.after));
    if (before == after)
        return;
    if (before)
        ++before->now.covered;
    if (after && after->entering != transition)
        after->now.uncovering = transition;
}

void CallbackLedger::addCallback(Index callback, Index key) {
    m_hasCallbacks = true;
    m_now.callbacks.emplace_back(callback, key);
}

void CallbackLedger::addDispatch(const History& history, Index dispatch) {
    m_hasDispatches = m_now.redispatched = true;
    const Dispatch& frame = history.dispatch(dispatch);
    const bool covers = history.machineOfInstance(frame.instance).shape == Shape::Stack;
    const std::vector<Index> visits = visitsOf(history, frame.top);
    for (Index depth = 0; depth < visits.size(); ++depth) {
        Tracked* visit = find(visits[depth]);
        if (!visit)
            continue;
        Update update = Update::None;
        if (depth < frame.count && isUpdated(history.dispatchLayer(frame.first + depth)))
            update = covers && depth + 1 < visits.size() ? Update::Covered : Update::OnTop;
        visit->now.update = std::max(visit->now.update, update);
        visit->standing = frame.partial ? Update::None : update;
    }
}

/// A game may give a state's callbacks other tokens than its visits, or none. So a token counts only once the
/// two have been seen to agree.
std::vector<CallbackLedger::Tracked*> CallbackLedger::candidatesFor(const Callback& callback, Index key) {
    std::vector<Tracked*> candidates;
    for (Tracked& visit : m_visits) {
        if (visit.key != key)
            continue;
        candidates.push_back(&visit);
        if (callback.token != 0 && visit.token == callback.token)
            m_keysWithTokens.insert(key);
    }
    if (callback.token != 0 && m_keysWithTokens.contains(key))
        std::erase_if(candidates, [&](const Tracked* visit) {
            return visit->token != 0 && visit->token != callback.token;
        });
    return candidates;
}

void CallbackLedger::assign(const Callback& callback, Index key, const Frame& frame,
                            LifecycleMistakes& found) {
    const std::vector<Tracked*> candidates = candidatesFor(callback, key);
    if (callback.kind == CallbackKind::Active)
        return assignActive(callback, key, candidates);
    if (callback.kind == CallbackKind::Inactive)
        return assignInactive(callback, key, candidates, frame, found);

    m_now.hasStray |= candidates.empty();
    // These change from frame to frame, so among namesakes each gets the benefit of the doubt.
    for (Tracked* visit : candidates) {
        if (callback.kind == CallbackKind::Obscured) {
            ++visit->now.toldObscured;
            continue;
        }
        ++visit->now.toldTopmost;
        visit->now.lastTopmost = callback.at;
        if (candidates.size() > 1)
            ++visit->resumesLeft;
    }
}

void CallbackLedger::assignActive(const Callback& callback, Index key,
                                  const std::vector<Tracked*>& candidates) {
    m_counts.tell(key, callback);
    Tracked* told = choose(candidates, [](const Tracked& visit) {
        if (visit.awaitsInactive)
            return 0;
        if (visit.entered)
            return visit.exited && visit.leaving == kNone ? 1 : 0;
        return visit.now.entered ? 4 : visit.leaving == kNone ? 3 : 2;
    });
    if (told) {
        told->entered = told->now.toldActive = true;
        // One that has left may have had its two callbacks the wrong way round; the counts judge that.
        if (told->leaving == kNone && told->exited) {
            told->exited.reset();
            ++told->resumesLeft;
        }
        return;
    }
    m_now.hasStray = true;
    if (m_advances.size() == kMostAdvances)
        m_advances.erase(m_advances.begin());
    m_advances.push_back({.key = key, .token = callback.token, .frame = callback.at.frame});
}

void CallbackLedger::assignInactive(const Callback& callback, Index key,
                                    const std::vector<Tracked*>& candidates, const Frame& frame,
                                    LifecycleMistakes& found) {
    Tracked* told = choose(candidates, [](const Tracked& visit) {
        if (visit.exited)
            return 0;
        const int place = visit.leaving == kNone ? 1 : visit.awaitsInactive ? 3 : 5;
        return place + (visit.entered || visit.now.entered ? 1 : 0);
    });
    if (told && told->awaitsInactive) {
        // The counts have already missed it, in the frame in which it left.
        told->exited = callback.at;
        m_keysAnimatingOut.insert(key);
        return;
    }
    const bool isFirst = !m_counts.wasEverTold(key);
    m_counts.tell(key, callback);
    // A game that reports only names shows no change when a state gives way to another of its kind.
    if (told && told->leaving == kNone && takeAdvance(key, callback.token, frame.number))
        return;
    if (told) {
        told->exited = callback.at;
        return;
    }
    m_now.hasStray = true;
    if (!takeAdvance(key, callback.token, kUnknown) && isFirst && candidates.empty() && frame.judged &&
        !m_restored)
        found.push_back({.kind = LifecycleMistake::Kind::LeftUnentered, .state = key, .at = callback.at});
}

bool CallbackLedger::takeAdvance(Index key, uint64_t token, int64_t earliestFrame) {
    const auto found = std::ranges::find_if(m_advances, [&](const Advance& advance) {
        return advance.key == key && advance.frame >= earliestFrame &&
               (advance.token == token || advance.token == 0 || token == 0 ||
                !m_keysWithTokens.contains(key));
    });
    if (found == m_advances.end())
        return false;
    m_advances.erase(found);
    return true;
}

} // namespace inspector
