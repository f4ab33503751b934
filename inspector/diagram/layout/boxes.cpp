// Nested states as boxes in boxes, each laid out by itself, innermost first. A set is one box without edges.
#include "diagram/layout/layers.h"
#include "diagram/layout/route.h"
#include "diagram/layout/routing.h"

#include <algorithm>
#include <cmath>

namespace inspector {
namespace {

constexpr double kBoxPadding = 10;
/// Of a loop, without its label.
constexpr double kLoopWidth = 32;
/// The shape of the room that the whole is likely to be shown in.
constexpr double kRoomAspect = 2;

/// How much a size must shrink to fit a room of this aspect, in any unit.
double bulkOf(QSizeF size, double aspect) {
    return std::max(size.width() / aspect, size.height());
}

class BoxLayouter {
public:
    explicit BoxLayouter(const Scene& scene)
        : m_scene(scene), m_top(scene.nodes.size()), m_boxes(m_top + 1), m_places(m_top),
          m_loops(m_top, kNone) {
        std::vector<Index> nodes = scene.order;
        std::ranges::stable_sort(
            nodes, {}, [&](Index node) { return scene.nodes[node].role != SceneNode::Role::Start; });
        for (const Index node : nodes) {
            if (scene.nodes[node].isInner())
                continue;
            m_places[node] = boxAroundNode(node).children.size();
            boxAroundNode(node).children.push_back(node);
        }
        for (Index i = 0; i < scene.edges.size(); ++i) {
            const SceneEdge& edge = scene.edges[i];
            if (!edge.quiet && edge.from == edge.to)
                m_loops[edge.from] = i;
            else if (!edge.quiet && edge.opposite == kNone)
                boxAroundNode(edge.from).edges.push_back(i);
        }
        for (const SceneNode& node : scene.nodes) {
            if (scene.form == Scene::Form::Set && node.isState())
                m_leastWidth = std::max(m_leastWidth, std::min(node.size.width(), 220.0));
        }
    }

    /// Tall boxes suit a row of them, and wide ones a column; only trying tells which comes out smaller.
    Layout make() {
        std::vector<Box> best;
        // For the outermost boxes, and for those inside them.
        constexpr std::pair<double, double> kAspects[] = {
            {kRoomAspect, 0.3}, {0.3, 0.3}, {kRoomAspect, 1}, {1, 1}, {kRoomAspect, 4}, {4, 4}};
        for (const auto& [outer, inner] : kAspects) {
            for (auto node = m_scene.order.rbegin(); node != m_scene.order.rend(); ++node) {
                if (m_scene.nodes[*node].isBox)
                    arrange(m_boxes[*node], m_scene.nodes[*node].parent == kNone ? outer : inner);
            }
            arrange(m_boxes[m_top], kRoomAspect);
            if (best.empty() || bulkOf(m_boxes[m_top].layers.size, kRoomAspect) <
                                    bulkOf(best[m_top].layers.size, kRoomAspect))
                best = m_boxes;
        }
        m_boxes = std::move(best);
        Layout layout = blankLayout(m_scene);
        place(layout, m_boxes[m_top], {});
        for (const Index node : m_scene.order) {
            const QRectF box = layout.nodes[node].box;
            const QSizeF inside = m_boxes[node].layers.size;
            if (m_scene.nodes[node].isBox)
                place(layout, m_boxes[node],
                      {box.center().x() - inside.width() / 2, box.bottom() - kBoxPadding - inside.height()});
        }
        for (Index i = 0; i < m_scene.edges.size(); ++i) {
            if (const Index opposite = m_scene.edges[i].opposite; opposite != kNone)
                layout.edges[i].route = reversed(layout.edges[opposite].route);
        }
        settle(m_scene, layout);
        return layout;
    }

private:
    struct Box {
        std::vector<Index> children;
        /// Those between two of its children.
        std::vector<Index> edges;
        Layers layers;
        /// Both ways of laying it out, for as long as its children have these sizes.
        std::vector<QSizeF> sizes;
        Layers across;
        Layers down;
    };

    Box& boxAroundNode(Index node) {
        return m_boxes[m_scene.nodes[node].parent == kNone ? m_top : m_scene.nodes[node].parent];
    }

    QSizeF sizeOf(Index index) const {
        const SceneNode& node = m_scene.nodes[index];
        if (!node.isBox)
            return node.size.expandedTo({m_leastWidth, 0});
        const QSizeF inside = m_boxes[index].layers.size;
        return {std::max(node.size.width(), inside.width() + 2 * kBoxPadding),
                node.size.height() + 3 + inside.height() + kBoxPadding};
    }

    double loopWidth(Index node) const {
        return m_loops[node] == kNone ? 0 : kLoopWidth + m_scene.edges[m_loops[node]].labelSize.width();
    }

    void arrange(Box& box, double aspect) const {
        std::vector<QSizeF> sizes;
        for (const Index child : box.children)
            sizes.push_back(sizeOf(child) + QSizeF(loopWidth(child), 0));
        std::vector<LayerLink> links;
        for (const Index index : box.edges) {
            const SceneEdge& edge = m_scene.edges[index];
            links.push_back({m_places[edge.from], m_places[edge.to], edge.labelSize});
        }
        if (sizes != box.sizes) {
            box.across = layOutLayers(sizes, links, true);
            box.down = m_scene.leftToRight || links.empty() ? box.across : layOutLayers(sizes, links, false);
            box.sizes = std::move(sizes);
        }
        box.layers = bulkOf(box.down.size, aspect) < bulkOf(box.across.size, aspect) ? box.down : box.across;
    }

    void place(Layout& layout, const Box& box, QPointF corner) const {
        for (size_t i = 0; i < box.children.size(); ++i) {
            const Index child = box.children[i];
            const QRectF own(box.layers.boxes[i].topLeft() + corner, sizeOf(child));
            layout.nodes[child].box = own;
            if (const Index loop = m_loops[child]; loop != kNone) {
                const QSizeF label = m_scene.edges[loop].labelSize;
                layout.edges[loop].route = loopAt(own);
                layout.edges[loop].label =
                    boxAround({own.right() + kLoopWidth + label.width() / 2, own.center().y()}, label);
            }
        }
        for (size_t i = 0; i < box.edges.size(); ++i) {
            const SceneEdge& edge = m_scene.edges[box.edges[i]];
            EdgePlace& line = layout.edges[box.edges[i]];
            // A state with a loop is narrower than its place, and a marker is round.
            line.route = betweenOutlines(box.layers.routes[i].translated(corner), layout.nodes[edge.from].box,
                                         layout.nodes[edge.to].box);
            line.label = box.layers.labels[i].translated(corner);
        }
    }

    const Scene& m_scene;
    /// The box around everything, as a node after the scene's.
    Index m_top;
    /// By node: what is inside it, its place among its siblings, and the edge from it to itself.
    std::vector<Box> m_boxes;
    std::vector<Index> m_places;
    std::vector<Index> m_loops;
    /// A set's members are equally wide, so that they stand in columns.
    double m_leastWidth = 0;
};

} // namespace

Layout layOutBoxes(const Scene& scene) {
    return BoxLayouter(scene).make();
}

} // namespace inspector
