// What the diagram's tooltips say.
#pragma once

#include "gui/panels/graph/graph_highlights.h"

namespace inspector {

/// As HTML; empty if nothing is hit.
QString toolTipOf(Hit hit, const ViewModel& model, const Graph& graph, const Scene& scene,
                  const BreakpointMarks& breakpoints);

} // namespace inspector
