// Chooses what to fold so that a map, or a chart of nested states, can be read in the room that there is.
#pragma once

#include "diagram/scene.h"

namespace inspector {

/// The least zoom at which names are easy to read.
constexpr double kLegibleZoom = 0.72;
/// With a little slack, for a view that was fitted to exactly that zoom.
constexpr bool isLegible(double zoom) {
    return zoom >= kLegibleZoom * 0.99;
}

/// For SceneOptions::folded, so that the layout's bounds fit `room` screen pixels at kLegibleZoom. The states
/// of `open`, what they hang under and their children stay in sight, even if that alone is too much; what is
/// nearest to the first of them stays next. What `options` has folded stays so unless it would hide one of
/// them.
std::set<std::string> foldsToFit(const Graph& graph, SceneOptions options, QSizeF room,
                                 const std::vector<std::string>& open = {});

} // namespace inspector
