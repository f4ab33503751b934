// What the cursor and the selection mean for a diagram: what is lit and marked.
#pragma once

#include "diagram/paint/painter.h"
#include "sources/game/breakpoint.h"

#include <map>
#include <set>

namespace inspector {

class ViewModel;

bool hasSeveralInstances(const ViewModel& model);
/// The stack, the cursor's edge and the selection. `scene` was made from `graph`, which may be older than the
/// model's or hold more.
Highlights highlightsAt(const ViewModel& model, const Graph& graph, const Scene& scene);
/// For Highlights::instances; empty where every machine has one instance. Linear in the instances.
std::vector<Index> instanceBadgesAt(const ViewModel& model, const Scene& scene);

/// The conditions that are set on a scene's nodes and edges. An edge that is not drawn marks one of its ends.
struct BreakpointMarks {
    std::map<Index, std::set<std::string>> nodes;
    std::map<Index, std::set<std::string>> edges;
};
BreakpointMarks marksOf(const std::vector<Breakpoint>& breakpoints, const Graph& graph, const Scene& scene);

} // namespace inspector
