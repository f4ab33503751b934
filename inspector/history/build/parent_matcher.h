// Links an instance to the one that it lives in. After a Gap, an instance may come before its parent.
#pragma once

#include "history/history.h"

#include <unordered_map>
#include <unordered_set>

namespace inspector {

class ParentMatcher {
public:
    explicit ParentMatcher(History& history) : m_history(history) {}

    /// `parent` is the instance that has the game's `parentId`, or kNone if none has come yet.
    void setHome(Index child, Home home, uint32_t parentId, Index parent);
    /// The instance has just been appended.
    void adoptChildren(Index parent);

private:
    History& m_history;
    /// By the ID of a parent that has not come yet.
    std::unordered_map<uint32_t, std::unordered_set<Index>> m_waiting;
};

} // namespace inspector
