// What is learned from runs, besides learnFlow() in flow.h.
#pragma once

#include "analysis/flow/flow.h"

namespace inspector {

/// Lists the edges that the runs took and the machine's list does not allow. Returns them, sorted.
std::vector<FlowEdge> learnEdges(FlowMachine& machine, const Graph& graph,
                                 const std::vector<HistoryPtr>& histories);

/// A state that stopped input or simulation time in some frames and not in others.
struct PartialBarrier {
    /// The history in which it first let the phase through.
    size_t run = 0;
    /// Says so, and where.
    std::string text;
};
std::vector<PartialBarrier> partialBarriers(const std::vector<HistoryPtr>& histories);

} // namespace inspector
