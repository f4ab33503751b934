// What the cursor and the selection mean for a diagram: what is lit, and what its tooltips say.
#pragma once

#include "diagram/paint/painter.h"

namespace inspector {

class ViewModel;

bool hasSeveralInstances(const ViewModel& model);
/// The stack, the cursor's edge and the selection. `scene` was made from `graph`, which may be older than the
/// model's or hold more.
Highlights highlightsAt(const ViewModel& model, const Graph& graph, const Scene& scene);
/// For Highlights::instances; empty for a machine of one instance. Linear in its instances.
std::vector<Index> instancesAt(const ViewModel& model, const Scene& scene);
QString toolTipOf(Hit hit, const ViewModel& model, const Graph& graph, const Scene& scene);

} // namespace inspector
