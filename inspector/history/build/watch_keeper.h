// Keeps the samples of watched values, and thins out those of a value that changes all the time.
#pragma once

#include "history/history.h"

#include <string_view>
#include <unordered_map>

namespace inspector {

class WatchKeeper {
public:
    explicit WatchKeeper(History& history) : m_history(history) {}

    /// `state` is kNone for a value of the machine. `text` need not be valid UTF-8.
    void add(When at, Index instance, Index state, const std::string& name, const format::Watch& watch,
             std::string_view text);

private:
    History& m_history;
    /// By instance and series: how many samples it had after it was last thinned.
    std::unordered_map<uint64_t, Index> m_thinnedSizes;
};

} // namespace inspector
