// Draws a diagram's parts on any Surface. painter.h is the same for a QPainter.
#pragma once

#include "diagram/paint/painter.h"
#include "diagram/paint/surface.h"

#include <set>

namespace inspector {

void drawDiagram(Surface& surface, const Scene& scene, const Layout& layout, const Theme& theme);

/// How an edge's line looks. A push, replace or switch ends in a solid head, and a pop in a hollow one.
struct Arrow {
    Stroke stroke;
    bool hollowHead = false;
    /// A hollow head at the start too, for the pop that undoes a push.
    bool twoHeaded = false;
};
Arrow arrowOf(const SceneEdge& edge, const Theme& theme);
void drawArrow(Surface& surface, const QPolygonF& route, const Arrow& arrow, const Theme& theme);
void drawMarker(Surface& surface, SceneNode::Role role, const QRectF& box, const QColor& colour);
void drawFindingMark(Surface& surface, Severity severity, const Theme& theme, QPointF centre);

enum class LegendItem : uint8_t {
    Plain,
    PushAndPop,
    Pop,
    Forced,
    Expected,
    Unexpected,
    Gained,
    Lost,
    Start,
    End,
    Warning,
    Error,
};
constexpr double kLegendRowHeight = 20;
std::set<LegendItem> legendOf(const Scene& scene);
double legendItemWidth(const DiagramFonts& fonts, LegendItem item);
void drawLegendItem(Surface& surface, LegendItem item, const Theme& theme, QPointF topLeft);

} // namespace inspector
