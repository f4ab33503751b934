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

} // namespace

QRectF Layout::bounds() const {
    QRectF all;
    // Rings, marks and badges reach past a node's box.
    for (const NodePlace& node : nodes)
        all |= grown(node.box, 9);
    for (const EdgePlace& edge : edges)
        all |= grown(flattened(edge.route).boundingRect(), 4) | edge.label;
    return all;
}

Layout layOutInRows(const Scene& scene) {
    // An edge between neighbours in a row needs room for its label.
    double columnGap = 30;
    for (const SceneEdge& edge : scene.edges)
        columnGap = std::max(columnGap, scene.big ? 0 : edge.labelSize.width() + 24);
    constexpr double kRowGap = 72;
    Layout layout = blankLayout(scene);
    const std::vector<Index> rowOf = rowsOf(scene);
    const std::vector<bool> connected = connectedNodes(scene);
    std::map<Index, std::vector<Index>> rows;
    for (Index node = 0; node < scene.nodes.size(); ++node) {
        if (connected[node])
            rows[rowOf[node]].push_back(node);
    }
    std::vector<std::vector<Index>> above(scene.nodes.size());
    for (const SceneEdge& edge : scene.edges) {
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
                const QSizeF node = scene.nodes[row[i]].size;
                size = {size.width() + columnGap + node.width(), std::max(size.height(), node.height())};
            }
            double left = -size.width() / 2;
            for (size_t i = first; i < last; ++i) {
                QRectF& box = layout.nodes[row[i]].box;
                box.moveTopLeft({left, top + (size.height() - box.height()) / 2});
                left = box.right() + columnGap;
            }
            top += size.height() + kRowGap;
        }
    }
    // Until they get their own places, the lone nodes must not be in the edges' way.
    for (Index node = 0; node < scene.nodes.size(); ++node) {
        if (!connected[node])
            layout.nodes[node].box.moveTop(top + 1000);
    }
    finishLayout(scene, layout);
    return layout;
}

Layout withPlaced(const Scene& scene, Layout layout, const PlacedPositions& placed) {
    if (placed.empty() || layout.shape != scene.shape)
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
            (!scene.big && isCovered(layout.edges[i])))
            pairs.insert(std::minmax(edge.from, edge.to));
    }
    std::vector<Index> edges;
    for (Index i = 0; i < scene.edges.size(); ++i) {
        if (pairs.contains(std::minmax(scene.edges[i].from, scene.edges[i].to)))
            edges.push_back(i);
    }
    routeEdges(scene, layout, edges);
    placeLabels(scene, layout, edges);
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
        if (old != oldNodes.end())
            node.box = blend(old->second->box, node.box, amount);
    }
    const auto oldEdges = byKey(from.edges);
    for (EdgePlace& edge : step.edges) {
        const auto old = oldEdges.find(edge.key);
        if (old == oldEdges.end()) {
            // Late, because its nodes are still on their way.
            edge.opacity *= amount * amount * amount;
            continue;
        }
        const QPolygonF oldRoute = subdivided(old->second->route, segmentsOf(edge.route));
        edge.route = subdivided(edge.route, segmentsOf(oldRoute));
        for (int i = 0; i < oldRoute.size(); ++i)
            edge.route[i] = blend(oldRoute[i], edge.route.at(i), amount);
        edge.label = blend(old->second->label, edge.label, amount);
        edge.opacity = blend(old->second->opacity, edge.opacity, amount);
    }
    return step;
}

Hit hitTest(const Scene& scene, const Layout& layout, QPointF point, double tolerance) {
    if (layout.shape != scene.shape)
        return {};
    // Later nodes are painted over earlier ones.
    for (Index i = layout.nodes.size(); i-- > 0;) {
        if (layout.nodes[i].box.contains(point))
            return {.node = i};
    }
    Hit hit;
    double nearest = tolerance;
    for (Index i = 0; i < layout.edges.size(); ++i) {
        const EdgePlace& edge = layout.edges[i];
        if (!scene.big && edge.label.contains(point))
            return {.edge = i};
        if (!grown(edge.route.boundingRect(), tolerance).contains(point))
            continue;
        if (const double distance = lengthOf(nearestOnLines(flattened(edge.route), point) - point);
            distance <= nearest) {
            nearest = distance;
            hit.edge = i;
        }
    }
    return hit;
}

} // namespace inspector
