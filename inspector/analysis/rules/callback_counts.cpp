#include "analysis/rules/callback_counts.h"

#include <algorithm>

namespace inspector {

void CallbackCounts::leave(Index key, Index state, Index transition) {
    FrameCounts& counts = m_frame[key];
    ++counts.left;
    counts.suspected.leaving = transition;
    counts.suspected.leftState = state;
}

void CallbackCounts::tell(Index key, const Callback& callback) {
    const bool active = callback.kind == CallbackKind::Active;
    FrameCounts& counts = m_frame[key];
    ++(active ? counts.actives : counts.inactives);
    std::optional<CallbackKind>& last = m_balances[key].last;
    if (last == callback.kind)
        (active ? counts.suspected.activeTwice : counts.suspected.inactiveTwice) = callback.at;
    last = callback.kind;
    m_anyTold = true;
}

bool CallbackCounts::wasEverTold(Index key) const {
    const auto found = m_balances.find(key);
    return found != m_balances.end() && found->second.last.has_value();
}

std::vector<CallbackCounts::Imbalance> CallbackCounts::endFrame() {
    std::vector<Imbalance> imbalances;
    for (const auto& [key, counts] : m_frame) {
        Balance& balance = m_balances[key];
        balance.onStack += counts.entered - counts.left;
        balance.awaitingActive += counts.entered - counts.actives;
        balance.toldInactive += counts.inactives - counts.left;
        // Inactive and then active again, while it stays on the stack, is no repeat.
        const int64_t revived = std::max<int64_t>(0, std::min(-balance.awaitingActive, balance.toldInactive));
        balance.awaitingActive += revived;
        balance.toldInactive -= revived;

        Imbalance found = counts.suspected;
        found.key = key;
        if (balance.toldInactive >= 0)
            found.leaving = kNone;
        if (balance.toldInactive <= balance.onStack)
            found.inactiveTwice.reset();
        if (balance.awaitingActive >= 0)
            found.activeTwice.reset();
        if (found.leaving != kNone || found.inactiveTwice || found.activeTwice)
            imbalances.push_back(found);
        balance.awaitingActive = std::clamp<int64_t>(balance.awaitingActive, 0, balance.onStack);
        balance.toldInactive = std::clamp<int64_t>(balance.toldInactive, 0, balance.onStack);
    }
    m_frame.clear();
    return imbalances;
}

} // namespace inspector
