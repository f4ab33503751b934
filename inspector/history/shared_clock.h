// Puts the runs of processes that ran at the same time, such as a server and its client, on one clock.
#pragma once

#include "history/history.h"

namespace inspector {

struct RunPlace {
    /// The first of the runs that share its clock, which may be itself.
    size_t group = 0;
    /// Added to its times, it counts them from the start of the process that started first.
    int64_t offsetNs = 0;
};

/// By run. Runs share a clock if they overlap, or a chain of others links them. Text does not say when its
/// game started, and so shares none.
std::vector<RunPlace> placeRuns(const std::vector<HistoryPtr>& runs);

} // namespace inspector
