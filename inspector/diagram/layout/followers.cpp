// What needs no laying out, because it follows from where the states are.
#include "diagram/layout/route.h"
#include "diagram/layout/routing.h"
#include "diagram/scene_parts.h"

#include <cmath>

namespace inspector {
namespace {

/// From side to side, a little off the middle where the main ways run. The way back lies beside it.
QPolygonF quietRoute(const QRectF& from, const QRectF& to) {
    constexpr double kOffMiddle = 5;
    constexpr double kClearance = 24;
    if (from == to) {
        const QPointF side(from.right(), from.center().y());
        return QPolygonF({{0, -kOffMiddle}, {34, -20}, {34, 20}, {0, kOffMiddle}}).translated(side);
    }
    if (from.contains(to) || to.contains(from)) {
        const QRectF& inner = from.contains(to) ? to : from;
        const QRectF& outer = from.contains(to) ? from : to;
        const double x = inner.center().x() + (from.contains(to) ? kOffMiddle : -kOffMiddle) * 2;
        QPolygonF route({{x, outer.top()}});
        lineTo(route, {x, inner.top()});
        return from.contains(to) ? route : reversed(route);
    }
    const bool goesDown = to.center().y() > from.center().y();
    const QPointF off(0, goesDown ? kOffMiddle : -kOffMiddle);
    const auto sideOf = [](const QRectF& box, bool right) {
        return QPointF(right ? box.right() : box.left(), box.center().y());
    };
    const bool goesRight = to.left() > from.right() + kClearance;
    if (!goesRight && to.right() >= from.left() - kClearance) {
        const QPointF start = sideOf(from, true) + off;
        const QPointF end = sideOf(to, true) + off;
        const double x = std::max(start.x(), end.x()) + 34;
        return QPolygonF({start, {x, start.y()}, {x, end.y()}, end});
    }
    // Steep lines keep to the corners that they head for, so that their heads do not all meet.
    const double slope = std::clamp((to.center().y() - from.center().y()) / 25, -9.0, 9.0);
    const QPointF shift(0, (goesRight ? -kOffMiddle : kOffMiddle) * (1 - std::abs(slope) / 9));
    const QPointF start = ontoOutline(from, sideOf(from, goesRight) + shift + QPointF(0, slope));
    const QPointF end = ontoOutline(to, sideOf(to, !goesRight) + shift - QPointF(0, slope));
    // Along a row it arches over the states between, rather than through their names.
    const double arch =
        std::abs(end.y() - start.y()) < 40 ? std::min(std::abs(end.x() - start.x()) / 4, 30.0) : 0;
    const QPointF lead((end.x() - start.x()) * (arch > 0 ? 0.15 : 0.4), 0);
    const QPointF lift(0, goesRight ? -arch : arch);
    return QPolygonF({start, start + lead + lift, end - lead + lift, end});
}

QRectF handleOf(const Scene& scene, const SceneNode& node, const QRectF& box, const DiagramFonts& fonts) {
    const QSizeF size =
        node.folded ? QSizeF(foldedHandleWidth(fonts, node), 16) : QSizeF(kHandleSize, kHandleSize);
    if (scene.form == Scene::Form::Map)
        return boxAround({box.right() + 3 + size.width() / 2, box.center().y()}, size);
    const double middle = node.compact ? node.headHeight - kCompactHeight / 2 : node.headHeight / 2;
    return boxAround({box.right() - (node.folded ? 4 : 7) - size.width() / 2, box.top() + middle}, size);
}

} // namespace

void placeFollowers(const Scene& scene, Layout& layout) {
    const DiagramFonts fonts;
    for (Index i = 0; i < scene.nodes.size(); ++i) {
        const SceneNode& node = scene.nodes[i];
        NodePlace& place = layout.nodes[i];
        if (node.isHidden()) {
            place.box = layout.nodes[node.hiddenBy].box;
            place.opacity = 0;
        } else if (node.isInner()) {
            place.box = {layout.nodes[node.parent].box.topLeft() + node.offset, node.size};
        } else if (node.descendants > 0) {
            place.handle = handleOf(scene, node, place.box, fonts);
        }
    }
    for (Index i = 0; i < scene.edges.size(); ++i) {
        if (const SceneEdge& edge = scene.edges[i]; edge.quiet)
            layout.edges[i].route = quietRoute(layout.nodes[edge.from].box, layout.nodes[edge.to].box);
    }
}

void settle(const Scene& scene, Layout& layout) {
    if (scene.nodes.empty())
        return;
    const auto start = std::ranges::find(scene.nodes, SceneNode::Role::Start, &SceneNode::role);
    const Index first = start == scene.nodes.end() ? scene.standIn(0) : start - scene.nodes.begin();
    const QPointF shift = -layout.nodes[first].box.center();
    for (NodePlace& node : layout.nodes)
        node.box.translate(shift);
    for (EdgePlace& edge : layout.edges) {
        edge.route.translate(shift);
        edge.label.translate(shift);
    }
    placeFollowers(scene, layout);
}

} // namespace inspector
