#include "history/build/callback_matcher.h"

#include "history/evidence.h"
#include "history/queries.h"

namespace inspector {
namespace {

/// Keeps the work for each callback bounded for games that never end them, or never change.
void remember(std::vector<Index>& callbacks, Index callback) {
    if (callbacks.size() == 2 * format::kMaxDepth)
        callbacks.erase(callbacks.begin(), callbacks.begin() + format::kMaxDepth);
    callbacks.push_back(callback);
}

} // namespace

Index CallbackMatcher::begin(Callback callback) {
    PerInstance& own = m_instances[callback.instance];
    catchUp(callback.instance, own, callback.at.frame);
    callback.transition = take(own, callback, 0);
    const Index index = m_history.callbacks().size();
    if (callback.transition == kNone) {
        const SharedVector<Index>& transitions = m_history.instance(callback.instance).transitions;
        if (!transitions.empty() && m_history.transition(transitions.back()).frame == callback.at.frame)
            callback.transition = transitions.back();
        remember(own.waiting, index);
    }
    remember(own.running, index);
    m_history.tables().instances.edit(callback.instance).callbacks.append(index);
    return m_history.tables().callbacks.append(callback);
}

void CallbackMatcher::end(Index instance, int64_t timeNs) {
    std::vector<Index>& running = m_instances[instance].running;
    if (running.empty())
        return;
    Callback& callback = m_history.tables().callbacks.edit(running.back());
    running.pop_back();
    callback.durationNs = timeNs - callback.at.timeNs;
    if (callback.kind == CallbackKind::Active) {
        State::Cost& cost = m_history.tables().states.edit(callback.state).activation;
        addNs(cost.totalNs, callback.durationNs);
        ++cost.count;
    }
}

void CallbackMatcher::claimWaiting(Index transition) {
    if (m_instances.empty())
        return;
    const Transition& made = m_history.transition(transition);
    const auto found = m_instances.find(made.instance);
    if (found == m_instances.end() || found->second.waiting.empty())
        return;
    PerInstance& own = found->second;
    catchUp(made.instance, own, made.frame);
    for (const Index index : own.waiting) {
        Callback& callback = m_history.tables().callbacks.edit(index);
        if (callback.at.frame == made.frame &&
            (take(own, callback, transition) != kNone || callback.transition == kNone))
            callback.transition = transition;
    }
    own.waiting.clear();
}

void CallbackMatcher::catchUp(Index instance, PerInstance& own, int64_t frame) {
    const SharedVector<Index>& transitions = m_history.instance(instance).transitions;
    const Index oldest = transitions.size() - std::min(transitions.size(), kReach);
    std::erase_if(own.expected, [&](const Expected& expected) {
        return expected.transition < transitions[oldest] ||
               m_history.transition(expected.transition).frame != frame;
    });
    for (Index i = std::max(own.seen, oldest); i < transitions.size(); ++i) {
        if (m_history.transition(transitions[i]).frame != frame)
            continue;
        for (const CallbackView& derived : derivedCallbacks(m_history, transitions[i]))
            own.expected.push_back({derived.state, derived.kind, transitions[i]});
    }
    own.seen = transitions.size();
}

Index CallbackMatcher::take(PerInstance& own, Callback& callback, Index earliest) {
    for (size_t i = own.expected.size(); i-- > 0;) {
        const Expected expected = own.expected[i];
        if (expected.transition >= earliest && areNamesakes(m_history, expected.state, callback.state) &&
            expected.kind == callback.kind) {
            callback.state = expected.state;
            own.expected.erase(own.expected.begin() + i);
            return expected.transition;
        }
    }
    return kNone;
}

} // namespace inspector
