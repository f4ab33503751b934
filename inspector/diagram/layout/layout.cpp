#include "diagram/layout/layout.h"

#include "diagram/layout/route.h"
#include "diagram/layout/routing.h"

#include <cmath>
#include <set>
#include <unordered_map>

namespace inspector {
namespace {

/// Puts each node near the mean of its neighbours in the rows above, which saves most crossings.
void sortByNeighbours(std::vector<Index>& row, const std::vector<std::vector<Index>>& above,
                      const Layout& layout) {
    std::unordered_map<Index, double> means;
    for (const Index node : row) {
        double& mean = means[node];
        for (const Index neighbour : above[node])
            mean += layout.nodes[neighbour].box.center().x() / static_cast<double>(above[node].size());
    }
    std::ranges::stable_sort(row, {}, [&](Index node) { return means[node]; });
}

template <class Place>
std::unordered_map<std::string_view, const Place*> byKey(const std::vector<Place>& places) {
    std::unordered_map<std::string_view, const Place*> map;
    for (const Place& place : places)
        map.emplace(place.key, &place);
    return map;
}

Index edgeAt(const Scene& scene, const Layout& layout, QPointF point, double tolerance, const Hit& selected) {
    const Index chosen = scene.standIn(selected.node);
    Index found = kNone;
    double nearest = tolerance;
    for (Index i = 0; i < layout.edges.size(); ++i) {
        const SceneEdge& edge = scene.edges[i];
        const EdgePlace& place = layout.edges[i];
        if (edge.quiet && !edge.notable && i != selected.edge && edge.from != chosen && edge.to != chosen)
            continue;
        if (edge.opposite != kNone) {
            // Of a shared line, each edge has the half with its head.
            if (found == edge.opposite &&
                lengthOf(point - place.route.last()) < lengthOf(point - place.route.first()))
                found = i;
            continue;
        }
        if (!scene.big && place.label.contains(point))
            return i;
        if (!grown(place.route.boundingRect(), tolerance).contains(point))
            continue;
        if (const double distance = lengthOf(nearestOnLines(flattened(place.route), point) - point);
            distance <= nearest) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

} // namespace

QRectF Layout::bounds() const {
    QRectF all;
    // Rings, marks and badges reach past a node's box.
    for (const NodePlace& node : nodes)
        all |= grown(node.box, 9) | node.handle;
    for (const EdgePlace& edge : edges) {
        if (edge.quiet)
            continue;
        // A route lies among its points, so most need no closer look.
        if (!all.contains(grown(edge.route.boundingRect(), 4)))
            all |= grown(flattened(edge.route).boundingRect(), 4);
        all |= edge.label;
    }
    return all;
}

Layout layOut(const Scene& scene) {
    if (scene.form == Scene::Form::Graph)
        return layOutInRows(scene);
    return scene.form == Scene::Form::Map ? layOutMap(scene) : layOutBoxes(scene);
}

Layout layOutInRows(const Scene& scene) {
    if (scene.form != Scene::Form::Graph)
        return layOut(scene);
    // An edge between neighbours in a row needs room for its label.
    double columnGap = 30;
    for (const SceneEdge& edge : scene.edges)
        columnGap = std::max(columnGap, scene.big ? 0 : edge.labelSize.width() + 24);
    // From left to right, the rows are made of nodes lying on their sides, and then turned into columns.
    const double rowGap = scene.leftToRight ? std::max(columnGap + 24, 72.0) : 72;
    columnGap = scene.leftToRight ? 48 : columnGap;
    Layout layout = blankLayout(scene);
    const auto turn = [&] {
        for (NodePlace& node : layout.nodes)
            node.box = scene.leftToRight ? transposed(node.box) : node.box;
    };
    turn();
    const std::vector<Index> rowOf = rowsOf(scene);
    const std::vector<bool> connected = connectedNodes(scene);
    std::map<Index, std::vector<Index>> rows;
    for (Index node = 0; node < scene.nodes.size(); ++node) {
        if (connected[node])
            rows[rowOf[node]].push_back(node);
    }
    std::vector<std::vector<Index>> above(scene.nodes.size());
    for (const SceneEdge& edge : scene.edges) {
        if (edge.quiet)
            continue;
        if (rowOf[edge.from] < rowOf[edge.to])
            above[edge.to].push_back(edge.from);
        else if (rowOf[edge.to] < rowOf[edge.from])
            above[edge.from].push_back(edge.to);
    }

    // A long row is folded, or a hub with a hundred neighbours would make a ribbon.
    const auto longest = std::max<size_t>(7, std::lround(std::sqrt(static_cast<double>(scene.nodes.size()))));
    double top = 0;
    for (auto& [number, row] : rows) {
        sortByNeighbours(row, above, layout);
        for (size_t first = 0; first < row.size(); first += longest) {
            const size_t last = std::min(first + longest, row.size());
            QSizeF size(-columnGap, 0);
            for (size_t i = first; i < last; ++i) {
                const QSizeF node = layout.nodes[row[i]].box.size();
                size = {size.width() + columnGap + node.width(), std::max(size.height(), node.height())};
            }
            double left = -size.width() / 2;
            for (size_t i = first; i < last; ++i) {
                QRectF& box = layout.nodes[row[i]].box;
                box.moveTopLeft({left, top + (size.height() - box.height()) / 2});
                left = box.right() + columnGap;
            }
            top += size.height() + rowGap;
        }
    }
    // Until they get their own places, the lone nodes must not be in the edges' way.
    for (Index node = 0; node < scene.nodes.size(); ++node) {
        if (!connected[node])
            layout.nodes[node].box.moveTop(top + 1000);
    }
    turn();
    finishLayout(scene, layout);
    return layout;
}

Layout withPlaced(const Scene& scene, Layout layout, const PlacedPositions& placed) {
    if (placed.empty() || layout.shape != scene.shape || scene.form != Scene::Form::Graph)
        return layout;
    std::set<Index> moved;
    for (Index i = 0; i < scene.nodes.size(); ++i) {
        const auto place = placed.find(scene.nodes[i].name);
        if (!scene.nodes[i].isState() || place == placed.end() || !std::isfinite(lengthOf(place->second)))
            continue;
        if (lengthOf(place->second - layout.nodes[i].box.center()) > 0.01)
            moved.insert(i);
        layout.nodes[i].box.moveCenter(place->second);
    }
    const auto isCovered = [&](const EdgePlace& edge) {
        const QPolygonF lines = flattened(edge.route);
        return std::ranges::any_of(moved, [&](Index node) {
            return linesCross(lines, layout.nodes[node].box) || edge.label.intersects(layout.nodes[node].box);
        });
    };
    // The edges between two nodes are routed together, so that they keep apart.
    std::set<std::pair<Index, Index>> pairs;
    for (Index i = 0; i < scene.edges.size(); ++i) {
        const SceneEdge& edge = scene.edges[i];
        if (moved.contains(edge.from) || moved.contains(edge.to) ||
            (!scene.big && !edge.quiet && isCovered(layout.edges[i])))
            pairs.insert(std::minmax(edge.from, edge.to));
    }
    std::vector<Index> edges;
    for (Index i = 0; i < scene.edges.size(); ++i) {
        if (!scene.edges[i].quiet && pairs.contains(std::minmax(scene.edges[i].from, scene.edges[i].to)))
            edges.push_back(i);
    }
    routeEdges(scene, layout, edges);
    placeLabels(scene, layout, edges);
    placeFollowers(scene, layout);
    return layout;
}

Layout interpolate(const Layout& from, const Layout& to, double amount) {
    Layout step = to;
    if (amount >= 1)
        return step;
    amount = std::max(amount, 0.0);
    const auto oldNodes = byKey(from.nodes);
    for (NodePlace& node : step.nodes) {
        const auto old = oldNodes.find(node.key);
        node.opacity = blend(old == oldNodes.end() ? 0.0 : old->second->opacity, node.opacity, amount);
        if (old == oldNodes.end())
            continue;
        const QPointF corner = node.box.topRight();
        node.box = blend(old->second->box, node.box, amount);
        node.handle.translate(node.box.topRight() - corner);
    }
    const auto oldEdges = byKey(from.edges);
    for (EdgePlace& edge : step.edges) {
        const auto old = oldEdges.find(edge.key);
        if (old == oldEdges.end()) {
            // Late, because its nodes are still on their way.
            edge.opacity *= amount * amount * amount;
            continue;
        }
        if (edge.quiet && old->second->route == edge.route)
            continue;
        const QPolygonF oldRoute = subdivided(old->second->route, segmentsOf(edge.route));
        edge.route = subdivided(edge.route, segmentsOf(oldRoute));
        for (int i = 0; i < oldRoute.size(); ++i)
            edge.route[i] = blend(oldRoute[i], edge.route.at(i), amount);
        if (!old->second->label.isNull() && !edge.label.isNull())
            edge.label = blend(old->second->label, edge.label, amount);
        edge.opacity = blend(old->second->opacity, edge.opacity, amount);
    }
    return step;
}

Hit hitTest(const Scene& scene, const Layout& layout, QPointF point, double tolerance, const Hit& selected) {
    if (layout.shape != scene.shape)
        return {};
    Index box = kNone;
    // Later nodes are painted over earlier ones.
    for (auto node = scene.order.rbegin(); node != scene.order.rend(); ++node) {
        const NodePlace& place = layout.nodes[*node];
        if (!place.handle.isNull() && grown(place.handle, 2).contains(point))
            return {.node = *node, .handle = true};
        if (place.box.contains(point) && !scene.nodes[*node].isBox)
            return {.node = *node};
        if (place.box.contains(point) && box == kNone)
            box = *node;
    }
    const Index edge = edgeAt(scene, layout, point, tolerance, selected);
    return edge == kNone ? Hit{.node = box} : Hit{.edge = edge};
}

} // namespace inspector
