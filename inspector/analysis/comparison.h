// How two runs differ. Times and frame numbers are no difference.
#pragma once

#include "history/graph.h"

namespace inspector {

/// The first transition at which two runs of a machine part.
struct Divergence {
    uint32_t instanceOrdinal = 1;
    /// How many transitions of that instance the runs share.
    Index shared = 0;
    /// Into each history; kNone for the run that has no more.
    Index first = kNone;
    Index second = kNone;
    /// Set if the instances were paired by their labels.
    std::string label;
};

struct MachineComparison {
    /// Both runs on one graph, with what only one of them has marked Gained or Lost. Counts, colours and
    /// transitions are the second run's wherever it has them.
    Graph graph;
    std::optional<Divergence> divergence;

    bool differs() const;
};

/// One for each machine of either run. Linear in their lengths.
std::vector<MachineComparison> compareRuns(const HistoryPtr& first, const HistoryPtr& second);

} // namespace inspector
