// Paints a diagram and its legend, the same for the window and for exports.
#pragma once

#include "diagram/layout/layout.h"
#include "diagram/theme.h"

class QPainter;

namespace inspector {

/// Indexes are into Scene::nodes and Scene::edges; those out of range are ignored. What is said of a hidden
/// state shows on the folded one that stands for it.
struct Highlights {
    /// The states on the stack, bottom first. They are lit, and the last one most: the current state. In a
    /// set all are lit alike.
    std::vector<Index> stack;
    /// The edge of the transition at the cursor.
    Index currentEdge = kNone;
    /// A node also brings out its edges, the quiet ones too.
    Hit selected;
    Hit hovered;
    /// While it is set, these nodes are ringed and everything else is dimmed.
    std::optional<std::vector<Index>> matches;
    /// By node: how many instances are in that state, shown as a badge where it is not 0. May be empty.
    std::vector<Index> instances;
    /// The InnerState nodes that are current in their machines.
    std::vector<Index> innerStates;
    /// They get the mark of a breakpoint.
    std::vector<Index> breakNodes;
    std::vector<Index> breakEdges;
    /// Where the current state's name would be too small to read, it is shown on a tag of a fixed size.
    bool tagsCurrent = true;
};

/// Paints in the layout's coordinates, under the painter's transform, and leaves the background alone. What
/// lies outside `visible` is skipped (a null one skips nothing), and so is text too small to read.
/// `layout.shape` must be `scene.shape`; if it is not, nothing is painted.
void paintDiagram(QPainter& painter, const Scene& scene, const Layout& layout, const Theme& theme,
                  const Highlights& highlights = {}, const QRectF& visible = {});

/// The legend explains only the kinds of line and mark that the scene has, one under another. Its size is
/// empty if there are none. It has a background of its own.
QSizeF legendSize(const Scene& scene);
void paintLegend(QPainter& painter, const Scene& scene, const Theme& theme, QPointF topLeft);

/// The mark of a finding, about 14 pixels wide: a triangle for a warning, a disc with a cross for an error.
void paintFindingMark(QPainter& painter, Severity severity, const Theme& theme, QPointF centre);

} // namespace inspector
