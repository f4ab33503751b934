// The geometry of routes and of the nodes' outlines. A route is cubic Bézier segments, 3n + 1 points, and a
// place on it is a number from 0 to n.
#pragma once

#include <QPolygonF>
#include <QRectF>

namespace inspector {

/// `from` at 0, `to` at 1.
template <class Value>
Value blend(const Value& from, const Value& to, double amount) {
    return from + (to - from) * amount;
}
inline QRectF blend(const QRectF& from, const QRectF& to, double amount) {
    return {blend(from.topLeft(), to.topLeft(), amount), blend(from.size(), to.size(), amount)};
}

double lengthOf(QPointF vector);
/// Of length 1; it points down for the null vector.
QPointF unitOf(QPointF vector);

inline int segmentsOf(const QPolygonF& route) {
    return static_cast<int>(route.size() - 1) / 3;
}
QPointF pointAt(const QPolygonF& route, double place);
/// Adds a straight segment; or one that leaves and arrives in the direction of `heading`, a unit vector.
void lineTo(QPolygonF& route, QPointF end);
void swerveTo(QPolygonF& route, QPointF end, QPointF heading);
QPolygonF reversed(QPolygonF route);
/// The part from a place to the end.
QPolygonF after(const QPolygonF& route, double place);
/// Leaves off the start, for as long as it is nearer than `distance` to the first point.
QPolygonF withoutStart(const QPolygonF& route, double distance);
/// The same curve in more segments.
QPolygonF subdivided(QPolygonF route, int segments);

/// Straight lines that follow the route closely.
QPolygonF flattened(const QPolygonF& route);
/// The point at a fraction of the lines' length, and their direction there.
std::pair<QPointF, QPointF> alongLines(const QPolygonF& lines, double fraction);
QPointF nearestOnLines(const QPolygonF& lines, QPointF point);
QPointF nearestIn(const QRectF& box, QPointF point);
bool linesCross(const QPolygonF& lines, const QRectF& box);

/// A node's outline is its box with corners this round, which makes a marker a circle.
double cornerRadius(const QRectF& box);
/// For a point near the outline, or outside it.
QPointF ontoOutline(const QRectF& box, QPointF point);
/// Makes a route run from outline to outline, whether it began inside the nodes or just short of them.
QPolygonF betweenOutlines(const QPolygonF& route, const QRectF& from, const QRectF& to);

inline QRectF grown(const QRectF& box, double margin) {
    return box.adjusted(-margin, -margin, margin, margin);
}
/// Mirrored in the diagonal, so that x and y change places.
inline QRectF transposed(const QRectF& box) {
    return {box.topLeft().transposed(), box.size().transposed()};
}
inline QRectF boxAround(QPointF centre, QSizeF size) {
    return {centre - QPointF(size.width(), size.height()) / 2, size};
}

} // namespace inspector
