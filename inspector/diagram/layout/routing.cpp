#include "diagram/layout/routing.h"

#include "diagram/layout/route.h"

#include <cmath>
#include <set>

namespace inspector {
namespace {

/// Slides apart the ends that meet one node at nearly one point, where their heads would overlap.
void spreadEnds(const Scene& scene, Layout& layout) {
    constexpr double kApart = 13;
    constexpr size_t kMostEnds = 24;
    struct End {
        QPointF* point;
        QPointF* control;
    };
    std::vector<std::vector<End>> ends(scene.nodes.size());
    for (Index i = 0; i < scene.edges.size(); ++i) {
        if (scene.edges[i].quiet)
            continue;
        QPolygonF& route = layout.edges[i].route;
        QPointF* first = route.data();
        QPointF* last = first + route.size() - 1;
        ends[scene.edges[i].from].push_back({first, first + 1});
        ends[scene.edges[i].to].push_back({last, last - 1});
    }
    for (Index node = 0; node < ends.size(); ++node) {
        const auto slide = [&](const End& end, QPointF by) {
            const QPointF shift = ontoOutline(layout.nodes[node].box, *end.point + by) - *end.point;
            *end.point += shift;
            *end.control += shift;
        };
        const std::vector<End>& here = ends[node];
        for (int round = 0; round < 4 && here.size() <= kMostEnds; ++round) {
            for (size_t a = 0; a < here.size(); ++a) {
                for (size_t b = a + 1; b < here.size(); ++b) {
                    const QPointF gap = *here[b].point - *here[a].point;
                    const double lack = kApart - lengthOf(gap);
                    if (lack < 0.5)
                        continue;
                    const QPointF away =
                        unitOf(lengthOf(gap) > 1 ? gap : *here[b].control - *here[a].control);
                    slide(here[a], -away * lack / 2);
                    slide(here[b], away * lack / 2);
                }
            }
        }
    }
}

/// Lane 0 is the straight line, and the others bow ever further to either side.
QPolygonF bowBetween(const QRectF& from, const QRectF& to, int lane) {
    const QPointF span = to.center() - from.center();
    const QPointF side = QPointF(-unitOf(span).y(), unitOf(span).x()) * (lane * 44.0);
    const double lead = lane == 0 ? 1.0 / 3 : 0.25;
    const QPolygonF bow(
        {from.center(), from.center() + span * lead + side, to.center() - span * lead + side, to.center()});
    return betweenOutlines(bow, from, to);
}

int nodesCrossed(const Scene& scene, const Layout& layout, const QPolygonF& route, const SceneEdge& edge) {
    const QPolygonF lines = flattened(route);
    const QRectF reach = grown(lines.boundingRect(), 9);
    int crossed = 0;
    for (Index i = 0; i < layout.nodes.size() && !scene.nodes[i].isInner(); ++i) {
        const QRectF& box = layout.nodes[i].box;
        crossed +=
            i != edge.from && i != edge.to && reach.intersects(box) && linesCross(lines, grown(box, 8));
    }
    return crossed;
}

double overlapOf(const QRectF& a, const QRectF& b) {
    const QRectF common = a.intersected(b);
    return common.isEmpty() ? 0 : 1 + common.width() * common.height() / (a.width() * a.height());
}

class LabelPlacer {
public:
    LabelPlacer(const Scene& scene, Layout& layout) : m_scene(scene), m_layout(layout) {
        for (const EdgePlace& edge : layout.edges) {
            m_lines.push_back(edge.quiet ? QPolygonF() : flattened(edge.route));
            m_reaches.push_back(grown(m_lines.back().boundingRect(), 1));
        }
    }

    void place(Index edge) {
        QRectF& label = m_layout.edges[edge].label;
        if (m_scene.edges[edge].labelSize.isEmpty()) {
            label = {};
            return;
        }
        QRectF best = label;
        double least = label.isNull() ? HUGE_VAL : 1.5 + clashes(edge, label);
        const auto consider = [&](const QRectF& room, double cost) {
            if (cost < least && (cost += clashes(edge, room)) < least) {
                least = cost;
                best = room;
            }
        };
        const QSizeF size = m_scene.edges[edge].labelSize;
        for (const double fraction : {0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82}) {
            const double offCentre = std::abs(fraction - 0.5);
            if (offCentre >= least)
                break;
            const auto [point, direction] = alongLines(m_lines[edge], fraction);
            consider(beside(point, direction, size, 1), offCentre);
            consider(beside(point, direction, size, -1), offCentre + 0.05);
            consider(boxAround(point, size), offCentre + 0.1);
            // For an edge so short that its label fits only beyond the nodes.
            for (const int side : {1, -1})
                consider(beside(point, direction, size, side, 30), offCentre + 8);
        }
        label = best;
    }

    /// The room touches the line with its nearest side or corner; `side` 1 is the right.
    static QRectF beside(QPointF point, QPointF direction, QSizeF size, int side, double gap = 3) {
        QPointF normal(direction.y(), -direction.x());
        normal *= normal.x() < 0 ? -side : side;
        const auto pull = [](double part, double gain) { return std::clamp(part * gain, -1.0, 1.0); };
        const QPointF corner(pull(normal.x(), 5) * size.width(), pull(normal.y(), 3) * size.height());
        return boxAround(point + corner / 2 + normal * gap, size);
    }

private:
    double clashes(Index edge, const QRectF& room) const {
        double cost = 0;
        for (Index i = 0; i < m_layout.nodes.size() && !m_scene.nodes[i].isInner(); ++i)
            cost += 20 * overlapOf(room, grown(m_layout.nodes[i].box, 3));
        for (Index other = 0; other < m_layout.edges.size(); ++other) {
            if (m_layout.edges[other].quiet)
                continue;
            // Two labels one above the other would read as one.
            if (const QRectF& label = m_layout.edges[other].label; other != edge)
                cost += 10 * overlapOf(room, label) + 0.4 * overlapOf(grown(room, 7), label);
            if (!m_reaches[other].intersects(grown(room, 8)))
                continue;
            if (linesCross(m_lines[other], room))
                cost += other == edge ? 2 : 3;
            else if (other != edge && linesCross(m_lines[other], grown(room, 8)))
                cost += 0.7; // A reader could take it for that edge's label.
        }
        return cost;
    }

    const Scene& m_scene;
    Layout& m_layout;
    std::vector<QPolygonF> m_lines;
    std::vector<QRectF> m_reaches;
};

void placeLoneNodes(const Scene& scene, Layout& layout) {
    constexpr double kGap = 20;
    const std::vector<bool> connected = connectedNodes(scene);
    QRectF above;
    double area = 0;
    for (Index i = 0; i < scene.nodes.size() && !scene.nodes[i].isInner(); ++i) {
        const QRectF& box = layout.nodes[i].box;
        if (connected[i])
            above |= box;
        else
            area += (box.width() + kGap) * (box.height() + kGap);
    }
    for (const EdgePlace& edge : layout.edges) {
        if (!edge.quiet)
            above |= flattened(edge.route).boundingRect() | edge.label;
    }

    const double width = std::max({above.width(), std::sqrt(area * 2), 440.0});
    double top = above.bottom() + 2 * kGap;
    std::vector<QRectF*> row;
    double used = 0;
    const auto endRow = [&] {
        double left = above.center().x() - (used - kGap) / 2;
        double bottom = top;
        for (QRectF* box : row) {
            box->moveTopLeft({left, top});
            left += box->width() + kGap;
            bottom = std::max(bottom, box->bottom());
        }
        top = bottom + kGap;
        row.clear();
        used = 0;
    };
    for (Index i = 0; i < scene.nodes.size(); ++i) {
        if (connected[i] || scene.nodes[i].isInner())
            continue;
        if (!row.empty() && used + layout.nodes[i].box.width() > width)
            endRow();
        row.push_back(&layout.nodes[i].box);
        used += row.back()->width() + kGap;
    }
    endRow();
}

} // namespace

QPolygonF loopAt(const QRectF& box, int nesting, double inner) {
    const double reach = inner + 30;
    const double spread = std::min(8.0 + 11 * nesting, box.height() / 2);
    const double rise = 15 + 18 * nesting;
    const QPointF side(box.right(), box.center().y());
    const QPolygonF loop({{0, -spread},
                          {reach * 0.45, -rise * 1.3},
                          {reach, -rise},
                          {reach, 0},
                          {reach, rise},
                          {reach * 0.45, rise * 1.3},
                          {0, spread}});
    return betweenOutlines(loop.translated(side), box, box);
}

Layout blankLayout(const Scene& scene) {
    Layout layout{.shape = scene.shape};
    for (const SceneNode& node : scene.nodes)
        layout.nodes.push_back({node.key, boxAround({}, node.size)});
    for (const SceneEdge& edge : scene.edges)
        layout.edges.push_back({.key = edge.key, .quiet = edge.quiet});
    return layout;
}

std::vector<bool> connectedNodes(const Scene& scene) {
    std::vector<bool> connected(scene.nodes.size());
    for (const SceneEdge& edge : scene.edges) {
        if (!edge.quiet)
            connected[edge.from] = connected[edge.to] = true;
    }
    return connected;
}

std::vector<Index> rowsOf(const Scene& scene) {
    std::vector<std::pair<Index, Index>> edges;
    for (const SceneEdge& edge : scene.edges) {
        if (!edge.quiet && scene.nodes[edge.from].isState() && scene.nodes[edge.to].isState())
            edges.emplace_back(edge.from, edge.to);
    }
    std::vector<Index> rows = distancesFromFirst(scene.nodes.size(), edges);
    Index last = 0;
    for (Index i = 0; i < rows.size(); ++i) {
        if (scene.nodes[i].isState())
            last = std::max(last, ++rows[i]);
        else if (scene.nodes[i].role == SceneNode::Role::End)
            rows[i] = last + 1;
    }
    return rows;
}

void routeEdges(const Scene& scene, Layout& layout, const std::vector<Index>& edges) {
    constexpr int kLanesTried = 17;
    std::map<std::pair<Index, Index>, std::set<int>> takenLanes;
    std::map<Index, double> loopWidths;
    for (const Index index : edges) {
        const SceneEdge& edge = scene.edges[index];
        const auto [low, high] = std::minmax(edge.from, edge.to);
        std::set<int>& taken = takenLanes[{low, high}];
        EdgePlace& place = layout.edges[index];
        place.label = {};
        if (low == high) {
            const int nesting = static_cast<int>(taken.size());
            place.route = loopAt(layout.nodes[low].box, nesting, loopWidths[low]);
            loopWidths[low] += 14 + (scene.big ? 0 : edge.labelSize.width());
            taken.insert(nesting);
            continue;
        }
        int least = INT_MAX;
        int chosen = 0;
        for (int i = 0; least > 0 && (i < kLanesTried || least == INT_MAX); ++i) {
            const int lane = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
            if (taken.contains(lane))
                continue;
            const QPolygonF route = bowBetween(layout.nodes[low].box, layout.nodes[high].box, lane);
            if (const int crossed = scene.big ? 0 : nodesCrossed(scene, layout, route, edge);
                crossed < least) {
                least = crossed;
                chosen = lane;
                place.route = low == edge.from ? route : reversed(route);
            }
        }
        taken.insert(chosen);
    }
    if (!scene.big)
        spreadEnds(scene, layout);
}

void placeLabels(const Scene& scene, Layout& layout, const std::vector<Index>& edges) {
    if (scene.big) {
        for (const Index edge : edges) {
            const QPolygonF& route = layout.edges[edge].route;
            layout.edges[edge].label =
                boxAround(pointAt(route, segmentsOf(route) / 2.0), scene.edges[edge].labelSize);
        }
        return;
    }
    LabelPlacer placer(scene, layout);
    // In the second round each label knows where all the others went.
    for (int round = 0; round < 2; ++round) {
        for (const Index edge : edges)
            placer.place(edge);
    }
}

void finishLayout(const Scene& scene, Layout& layout) {
    if (scene.nodes.empty())
        return;
    std::vector<Index> all;
    std::vector<Index> unrouted;
    for (Index i = 0; i < layout.edges.size(); ++i) {
        if (scene.edges[i].quiet)
            continue;
        all.push_back(i);
        if (layout.edges[i].route.isEmpty())
            unrouted.push_back(i);
    }
    routeEdges(scene, layout, unrouted);
    placeLoneNodes(scene, layout);
    placeLabels(scene, layout, all);
    settle(scene, layout);
}

} // namespace inspector
