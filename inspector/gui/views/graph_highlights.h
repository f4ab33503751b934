// What the cursor and the selection mean for a diagram: what is lit, and what its tooltips say.
#pragma once

#include "diagram/painter.h"

namespace inspector {

class ViewModel;

/// `scene` was made from `graph`, which may be older than the model's or hold more.
Hit selectionIn(const ViewModel& model, const Graph& graph, const Scene& scene);
/// The stack, the cursor's edge, the selection and the numbers of instances.
Highlights highlightsAt(const ViewModel& model, const Graph& graph, const Scene& scene);
QString toolTipOf(Hit hit, const ViewModel& model, const Graph& graph, const Scene& scene);

} // namespace inspector
