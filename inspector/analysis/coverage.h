// How much of a machine's expected flow some runs have reached.
#pragma once

#include "analysis/flow/flow.h"

namespace inspector {

struct Coverage {
    std::string machine;
    /// The states that the game declares or the flow file names, and those visited besides.
    size_t states = 0;
    std::vector<std::string> missedStates;
    /// The edges in the flow file's list. A forced transition covers none.
    size_t edges = 0;
    std::vector<FlowEdge> missedEdges;
    /// States that the game entered and never left by itself, and that the flow file neither gives a way out
    /// nor calls final.
    std::vector<std::string> deadEnds;
};

/// For each machine of the runs, then each that only the flow file has.
std::vector<Coverage> coverageOf(const std::vector<HistoryPtr>& histories, const Flow& flow);

} // namespace inspector
