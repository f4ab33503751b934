#include "diagram/layout/route.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace inspector {
namespace {

/// De Casteljau's construction: both halves of a segment, sharing the middle point.
std::array<QPointF, 7> split(const QPointF* p, double t) {
    const QPointF a = blend(p[0], p[1], t);
    const QPointF b = blend(p[1], p[2], t);
    const QPointF c = blend(p[2], p[3], t);
    const QPointF ab = blend(a, b, t);
    const QPointF bc = blend(b, c, t);
    return {p[0], a, ab, blend(ab, bc, t), bc, c, p[3]};
}

int segmentAt(const QPolygonF& route, double place) {
    return std::clamp(static_cast<int>(place), 0, segmentsOf(route) - 1);
}

/// The first place at which `inside` stops holding; 0 if it never does.
template <class Test>
double firstOutside(const QPolygonF& route, Test inside) {
    constexpr double kStep = 0.125;
    for (int step = 1; step * kStep <= segmentsOf(route); ++step) {
        double high = step * kStep;
        if (inside(pointAt(route, high)))
            continue;
        double low = high - kStep;
        for (int i = 0; i < 9; ++i) {
            const double middle = (low + high) / 2;
            (inside(pointAt(route, middle)) ? low : high) = middle;
        }
        return high;
    }
    return 0;
}

/// The outline is all that lies cornerRadius() away from this core of the box.
QPointF nearestInCore(const QRectF& box, QPointF point) {
    return nearestIn(grown(box, -cornerRadius(box)), point);
}

QPolygonF fromOutline(QPolygonF route, const QRectF& box) {
    const double radius = cornerRadius(box);
    const auto inside = [&](QPointF point) { return lengthOf(point - nearestInCore(box, point)) < radius; };
    if (inside(route.first()))
        return after(route, firstOutside(route, inside));
    const QPointF shift = ontoOutline(box, route.first()) - route.first();
    route[0] += shift;
    route[1] += shift;
    return route;
}

bool lineCrosses(QPointF a, QPointF b, const QRectF& box) {
    double enters = 0;
    double leaves = 1;
    const auto clip = [&](double start, double delta, double low, double high) {
        if (delta == 0)
            return start >= low && start <= high;
        const double first = (low - start) / delta;
        const double second = (high - start) / delta;
        enters = std::max(enters, std::min(first, second));
        leaves = std::min(leaves, std::max(first, second));
        return enters <= leaves;
    };
    return clip(a.y(), b.y() - a.y(), box.top(), box.bottom()) &&
           clip(a.x(), b.x() - a.x(), box.left(), box.right());
}

} // namespace

double lengthOf(QPointF vector) {
    return std::sqrt(vector.x() * vector.x() + vector.y() * vector.y());
}

QPointF unitOf(QPointF vector) {
    const double length = lengthOf(vector);
    return length < 1e-9 ? QPointF(0, 1) : vector / length;
}

QPointF pointAt(const QPolygonF& route, double place) {
    const int segment = segmentAt(route, place);
    const QPointF* p = route.constData() + segment * 3;
    const double t = place - segment;
    const double s = 1 - t;
    const double weights[] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    double x = 0;
    double y = 0;
    for (int i = 0; i < 4; ++i) {
        x += weights[i] * p[i].x();
        y += weights[i] * p[i].y();
    }
    return {x, y};
}

void lineTo(QPolygonF& route, QPointF end) {
    const QPointF start = route.last();
    if (lengthOf(end - start) > 0.01 || route.size() == 1)
        route << blend(start, end, 1.0 / 3) << blend(start, end, 2.0 / 3) << end;
}

void swerveTo(QPolygonF& route, QPointF end, QPointF heading) {
    const QPointF start = route.last();
    const QPointF lead = heading * (QPointF::dotProduct(end - start, heading) / 2);
    route << start + lead << end - lead << end;
}

QPolygonF reversed(QPolygonF route) {
    std::ranges::reverse(route);
    return route;
}

QPolygonF after(const QPolygonF& route, double place) {
    const int segment = segmentAt(route, place);
    const auto halves = split(route.constData() + segment * 3, place - segment);
    QPolygonF rest = route.mid(segment * 3);
    std::copy(halves.begin() + 3, halves.end(), rest.begin());
    return rest;
}

QPolygonF withoutStart(const QPolygonF& route, double distance) {
    const QPointF start = route.first();
    return after(route, firstOutside(route, [&](QPointF p) { return lengthOf(p - start) < distance; }));
}

QPolygonF subdivided(QPolygonF route, int segments) {
    while (segmentsOf(route) < segments) {
        const auto span = [&](int at) { return lengthOf(route.at(at + 3) - route.at(at)); };
        int longest = 0;
        for (int at = 3; at + 3 < route.size(); at += 3)
            longest = span(at) > span(longest) ? at : longest;
        const auto halves = split(route.constData() + longest, 0.5);
        route.insert(longest, 3, QPointF());
        std::copy(halves.begin(), halves.end(), route.begin() + longest);
    }
    return route;
}

QPolygonF flattened(const QPolygonF& route) {
    constexpr int kLinesPerSegment = 10;
    QPolygonF lines;
    for (int i = 0; i <= segmentsOf(route) * kLinesPerSegment; ++i)
        lines += pointAt(route, static_cast<double>(i) / kLinesPerSegment);
    return lines;
}

std::pair<QPointF, QPointF> alongLines(const QPolygonF& lines, double fraction) {
    double left = 0;
    for (int i = 1; i < lines.size(); ++i)
        left += lengthOf(lines[i] - lines[i - 1]) * fraction;
    for (int i = 1; i < lines.size(); ++i) {
        const QPointF step = lines[i] - lines[i - 1];
        if (left <= lengthOf(step))
            return {lines[i - 1] + unitOf(step) * left, unitOf(step)};
        left -= lengthOf(step);
    }
    return {lines.last(), unitOf(lines.last() - lines.first())};
}

QPointF nearestOnLines(const QPolygonF& lines, QPointF point) {
    QPointF nearest = lines.first();
    for (int i = 1; i < lines.size(); ++i) {
        const QPointF step = lines[i] - lines[i - 1];
        const double square = std::max(QPointF::dotProduct(step, step), 1e-9);
        const double t = std::clamp(QPointF::dotProduct(point - lines[i - 1], step) / square, 0.0, 1.0);
        if (const QPointF candidate = lines[i - 1] + step * t;
            lengthOf(candidate - point) < lengthOf(nearest - point))
            nearest = candidate;
    }
    return nearest;
}

QPointF nearestIn(const QRectF& box, QPointF point) {
    return {std::max(box.left(), std::min(point.x(), box.right())),
            std::max(box.top(), std::min(point.y(), box.bottom()))};
}

bool linesCross(const QPolygonF& lines, const QRectF& box) {
    const auto crosses = [&](QPointF a, QPointF b) { return lineCrosses(a, b, box); };
    return std::adjacent_find(lines.begin(), lines.end(), crosses) != lines.end();
}

double cornerRadius(const QRectF& box) {
    const bool isOneLine = box.height() < 28 && box.width() > box.height();
    return std::min({isOneLine ? 7.0 : 13.0, box.width() / 2, box.height() / 2});
}

QPointF ontoOutline(const QRectF& box, QPointF point) {
    const QPointF core = nearestInCore(box, point);
    return core + unitOf(point - core) * cornerRadius(box);
}

QPolygonF betweenOutlines(const QPolygonF& route, const QRectF& from, const QRectF& to) {
    return reversed(fromOutline(reversed(fromOutline(route, from)), to));
}

} // namespace inspector
