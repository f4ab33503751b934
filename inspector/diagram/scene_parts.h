// The steps of makeScene(), in their order.
#pragma once

#include "diagram/paint/surface.h"
#include "diagram/scene.h"

namespace inspector {

struct SceneSource {
    const Graph& graph;
    const SceneOptions& options;
    /// Empty unless the machine is a stack.
    StateMap map;
    DiagramFonts fonts;
};

/// With the markers that they need.
void addEdges(Scene& scene, const SceneSource& source);
/// Gives the states that are not hidden their words, colours and sizes.
void describeStates(Scene& scene, const SceneSource& source);
/// The machines inside states, which grow to hold them.
void addRegions(Scene& scene, const SceneSource& source);

/// Of the handle that shows what a folded state hides.
double foldedHandleWidth(const DiagramFonts& fonts, const SceneNode& node);
/// Of the handle that folds.
constexpr double kHandleSize = 13;

} // namespace inspector
