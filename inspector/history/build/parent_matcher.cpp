#include "history/build/parent_matcher.h"

#include <utility>

namespace inspector {

void ParentMatcher::setHome(Index child, Home home, uint32_t parentId, Index parent) {
    if (parent == kNone && parentId != 0)
        m_waiting[parentId].insert(child);
    Instance& instance = m_history.tables().instances.edit(child);
    instance.parent = parent != kNone && m_history.instance(parent).machine == home.machine ? parent : kNone;
    instance.home = std::move(home);
}

void ParentMatcher::adoptChildren(Index parent) {
    const auto children = m_waiting.extract(m_history.instance(parent).id);
    if (!children)
        return;
    for (const Index child : children.mapped()) {
        Instance& instance = m_history.tables().instances.edit(child);
        if (instance.parent == kNone && instance.home.machine == m_history.instance(parent).machine)
            instance.parent = parent;
    }
}

} // namespace inspector
