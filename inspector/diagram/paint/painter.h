// Paints a diagram and its legend, the same for the window and for exports.
#pragma once

#include "diagram/layout/layout.h"
#include "diagram/theme.h"

class QPainter;

namespace inspector {

/// Indexes are into Scene::nodes and Scene::edges; those out of range are ignored.
struct Highlights {
    /// The states on the stack, bottom first. They are lit, and the last one most.
    std::vector<Index> stack;
    /// The edge of the transition at the cursor.
    Index currentEdge = kNone;
    /// A node also brings out its edges.
    Hit selected;
    Hit hovered;
    /// While it is set, these nodes are ringed and everything else is dimmed.
    std::optional<std::vector<Index>> matches;
    /// By node: how many instances are in that state, shown as a badge where it is not 0. May be empty.
    std::vector<Index> instances;
};

/// Paints in the layout's coordinates, under the painter's transform, and leaves the background alone. What
/// lies outside `visible` is skipped (a null one skips nothing), and so is text too small to read.
/// `layout.shape` must be `scene.shape`; if it is not, nothing is painted.
void paintDiagram(QPainter& painter, const Scene& scene, const Layout& layout, const Theme& theme,
                  const Highlights& highlights = {}, const QRectF& visible = {});

/// The legend explains only the kinds of line and mark that the scene has, one under another. Its size is
/// empty if there are none. It has a background of its own, so it may lie over the diagram.
QSizeF legendSize(const Scene& scene);
void paintLegend(QPainter& painter, const Scene& scene, const Theme& theme, QPointF topLeft);

/// The mark of a finding, about 14 pixels wide: a triangle for a warning, a disc with a cross for an error.
void paintFindingMark(QPainter& painter, Severity severity, const Theme& theme, QPointF centre);

} // namespace inspector
