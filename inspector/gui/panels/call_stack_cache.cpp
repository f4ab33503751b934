#include "gui/panels/call_stack_cache.h"

#include "gui/panels/view_model.h"

namespace inspector {

constexpr size_t kMostKnown = 1000;

CallStackCache::CallStackCache(const ViewModel& model) {
    connect(&model, &ViewModel::historyReplaced, this, [this] {
        m_known.clear();
        m_askers.clear();
        if (m_asked)
            m_asked->clear();
    });
}

const CallStack* CallStackCache::find(const std::vector<CallFrame>& calls) {
    Key key;
    for (const CallFrame& call : calls)
        key.emplace_back(call.address, call.module);
    if (const auto found = m_known.find(key); found != m_known.end())
        return &found->second;
    if (!m_asked && !key.empty()) {
        m_asked = std::move(key);
        emit requested(calls);
    }
    return nullptr;
}

const CallStack* CallStackCache::find(const History& history, Index transition) {
    const Context* context = contextWithCalls(history, transition);
    return context ? find(context->calls) : nullptr;
}

std::optional<Blame> CallStackCache::askerOf(const History& history, Index transition) {
    const CallStack* calls = find(history, transition);
    if (!calls)
        return std::nullopt;
    if (m_askers.size() >= kMostKnown)
        m_askers.clear();
    const auto [entry, isNew] = m_askers.try_emplace(askerKey(history, transition));
    if (isNew)
        entry->second = askedBy(history, transition, *calls);
    return entry->second;
}

void CallStackCache::answer(const CallStack& stack) {
    if (m_known.size() >= kMostKnown)
        m_known.clear();
    if (m_asked && !m_asked->empty())
        m_known[*m_asked] = stack;
    m_asked.reset();
    emit changed();
}

} // namespace inspector
