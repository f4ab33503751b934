// Arrows and the small marks, which the diagram and its legend share.
#include "diagram/layout/route.h"
#include "diagram/paint/drawing.h"

#include <cmath>
#include <numbers>

namespace inspector {
namespace {

QPainterPath closedPath(const QList<QPointF>& corners) {
    QPainterPath path;
    path.addPolygon(corners);
    path.closeSubpath();
    return path;
}

} // namespace

QColor translucent(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

QPainterPath pathOf(const QPolygonF& route) {
    QPainterPath path(route.first());
    for (int i = 1; i + 2 < route.size(); i += 3)
        path.cubicTo(route[i], route[i + 1], route[i + 2]);
    return path;
}

QColor colourOf(GraphStatus status, const Theme& theme, const QColor& otherwise) {
    if (status == GraphStatus::Unexpected || status == GraphStatus::Lost)
        return theme.error;
    return status == GraphStatus::Gained ? theme.good : otherwise;
}

Arrow arrowOf(const SceneEdge& edge, const Theme& theme) {
    Stroke stroke{colourOf(edge.status, theme, theme.edge)};
    stroke.width = std::min(1.2 + 0.27 * std::log2(std::max<double>(edge.count, 1)), 3.2);
    if (edge.status == GraphStatus::Expected)
        stroke.colour = mixed(theme.edge, theme.canvas, 0.3);
    else if (edge.status != GraphStatus::Plain || edge.forced)
        stroke.width = std::max(stroke.width, 2.0);
    if (edge.forced)
        stroke.dash = Dash::Dotted;
    else if (edge.status == GraphStatus::Expected || edge.status == GraphStatus::Lost)
        stroke.dash = Dash::Dashed;
    return {stroke, edge.isPop, edge.pop != kNone};
}

void drawArrow(Surface& surface, const QPolygonF& route, const Arrow& arrow, const Theme& theme) {
    const double length = (arrow.small ? 5 : 7) + arrow.stroke.width * 1.3;
    // The tip stops short of the node's border, and the line at the head's base.
    const auto takeHead = [&](QPolygonF& line) {
        const QPointF end = line.first();
        line = withoutStart(line, length + 2);
        const QPointF back = unitOf(line.first() - end);
        const QPointF wing = QPointF(-back.y(), back.x()) * length * 0.4;
        const QPointF base = end + back * (length + 2);
        return closedPath({end + back * 2, base + wing, base - wing});
    };
    QPolygonF line = route;
    // A shared start stays plain, and the head lies on the line.
    QPolygonF last = route.mid(route.size() - 4);
    const QPainterPath tail = arrow.twoHeaded ? takeHead(arrow.sharesStart ? last : line) : QPainterPath();
    line = reversed(line);
    const QPainterPath head = takeHead(line);
    const Stroke outline{arrow.stroke.colour, std::min(arrow.stroke.width, 1.5)};
    surface.shape(pathOf(line), {}, arrow.stroke);
    surface.shape(head, arrow.hollowHead ? theme.canvas : arrow.stroke.colour, outline);
    if (arrow.twoHeaded)
        surface.shape(tail, theme.canvas, outline);
}

void drawMarker(Surface& surface, SceneNode::Role role, const QRectF& box, const QColor& colour) {
    const bool isEnd = role == SceneNode::Role::End;
    const QRectF dot = grown(box, isEnd ? -box.width() * 0.22 : -0.5);
    surface.box(dot, dot.width() / 2, colour);
    if (isEnd)
        surface.box(box, box.width() / 2, {}, {colour, 1.4});
}

void drawFindingMark(Surface& surface, Severity severity, const Theme& theme, QPointF centre) {
    QPainterPath sign;
    const auto stroke = [&](QPointF from, QPointF to) {
        sign.moveTo(centre + from);
        sign.lineTo(centre + to);
    };
    if (severity == Severity::Warning) {
        const QPainterPath triangle =
            closedPath({centre + QPointF(0, -6), centre + QPointF(6.5, 5.5), centre + QPointF(-6.5, 5.5)});
        surface.shape(triangle, theme.warning, {theme.warning, 2});
        stroke({0, -2.2}, {0, 1.2});
        stroke({0, 3.9}, {0, 4});
    } else if (severity == Severity::Error) {
        surface.box(boxAround(centre, {14, 14}), 7, theme.error);
        stroke({-2.6, -2.6}, {2.6, 2.6});
        stroke({-2.6, 2.6}, {2.6, -2.6});
    }
    surface.shape(sign, {}, {theme.canvas, 1.7});
}

void drawBreakpointMark(Surface& surface, const Theme& theme, QPointF centre) {
    QList<QPointF> corners;
    for (int i = 0; i < 8; ++i) {
        const double angle = (i + 0.5) * std::numbers::pi / 4;
        corners += centre + QPointF(std::cos(angle), std::sin(angle)) * 8;
    }
    surface.shape(closedPath(corners), theme.error, {theme.canvas, 1.2});
    for (const double x : {-1.9, 1.9})
        surface.box(boxAround(centre + QPointF(x, 0), {2, 7}), 0.5, theme.canvas);
}

} // namespace inspector
