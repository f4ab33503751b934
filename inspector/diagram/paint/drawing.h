// Draws a diagram's parts on any Surface. painter.h is the same for a QPainter.
#pragma once

#include "diagram/paint/painter.h"
#include "diagram/paint/surface.h"

#include <set>

namespace inspector {

/// `graph` is the scene's, and gives the edges their titles. With `quietEdges` those are drawn too, in groups
/// of the role "edge quiet" and "label quiet", for a page that shows them on demand.
void drawDiagram(Surface& surface, const Graph& graph, const Scene& scene, const Layout& layout,
                 const Theme& theme, bool quietEdges = false);

/// What the highlights make of one node.
struct NodeLook {
    bool stacked = false;
    bool topmost = false;
    bool hovered = false;
    bool selected = false;
    bool matched = false;
    bool hasBreakpoint = false;
    /// An unfolded node shows its handle only where it can be clicked.
    bool showsHandle = false;
    Index instances = 0;
};
/// How much of its colour a box lays over what is behind it.
inline double boxTint(const NodeLook& look) {
    return (look.stacked ? 0.13 : 0.06) + (look.hovered ? 0.04 : 0);
}
void drawNode(Surface& surface, const SceneNode& node, const NodePlace& place, const NodeLook& look,
              const Theme& theme);
/// Its name on its colour, centred on the origin.
void drawNameTag(Surface& surface, const SceneNode& node, const Theme& theme);
QSizeF nameTagSize(const DiagramFonts& fonts, const SceneNode& node);

QColor translucent(QColor colour, double opacity);
QColor colourOf(GraphStatus status, const Theme& theme, const QColor& otherwise);
QPainterPath pathOf(const QPolygonF& route);

/// How an edge's line looks. A push, replace or switch ends in a solid head, and a pop in a hollow one.
struct Arrow {
    Stroke stroke;
    bool hollowHead = false;
    /// A hollow head at the start too, for the pop that undoes a push.
    bool twoHeaded = false;
    /// Other arrows run along all but its last segment, so that head goes there.
    bool sharesStart = false;
    bool small = false;
};
Arrow arrowOf(const SceneEdge& edge, const Theme& theme);
void drawArrow(Surface& surface, const QPolygonF& route, const Arrow& arrow, const Theme& theme);
void drawMarker(Surface& surface, SceneNode::Role role, const QRectF& box, const QColor& colour);
void drawFindingMark(Surface& surface, Severity severity, const Theme& theme, QPointF centre);
void drawBreakpointMark(Surface& surface, const Theme& theme, QPointF centre);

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
    OtherWays,
    Hub,
    NeverVisited,
};
constexpr double kLegendRowHeight = 20;
std::set<LegendItem> legendOf(const Scene& scene);
double legendItemWidth(const DiagramFonts& fonts, LegendItem item);
void drawLegendItem(Surface& surface, LegendItem item, const Theme& theme, QPointF topLeft);

} // namespace inspector
