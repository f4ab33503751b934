// The map as a tidy tree: each branch moves up until it meets the outline of those before it.
#include "diagram/layout/route.h"
#include "diagram/layout/routing.h"
#include "diagram/scene_parts.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace inspector {
namespace {

/// From a state to the trunk that its children's lines share; it holds the fold handle.
constexpr double kStub = 22;
/// Of a line from the trunk, for each arrowhead.
constexpr double kHeadRoom = 15;
constexpr double kBend = 6;
constexpr double kRowGap = 6;
/// Below the main tree, and between the others.
constexpr double kMainGap = 24;
constexpr double kTreeGap = 18;
/// The states that a game goes through before its first choice stand in a column, if there are this many.
constexpr size_t kShortestColumn = 2;
constexpr double kColumnGap = 24;

/// The upper or lower outline of a branch, as steps.
struct Outline {
    struct Step {
        double right;
        double y;
    };
    /// The rightmost comes first, so that a parent is appended.
    std::vector<Step> steps;
    /// To be added to every `y`.
    double shift = 0;

    /// Lays `near`, which starts as far left, over this one; what reaches further stays.
    void cover(Outline near) {
        if (steps.empty() || near.steps.front().right >= steps.front().right) {
            *this = std::move(near);
            return;
        }
        while (steps.back().right <= near.steps.front().right)
            steps.pop_back();
        for (const Step& step : near.steps)
            steps.push_back({step.right, step.y + near.shift - shift});
    }
};

/// How far down `top` must move to touch `bottom` from below.
double overlap(const Outline& bottom, const Outline& top) {
    double most = -HUGE_VAL;
    auto upper = bottom.steps.rbegin();
    auto lower = top.steps.rbegin();
    while (upper != bottom.steps.rend() && lower != top.steps.rend()) {
        most = std::max(most, upper->y + bottom.shift - lower->y - top.shift);
        const double right = std::min(upper->right, lower->right);
        upper += upper->right == right;
        lower += lower->right == right;
    }
    return most;
}

class MapLayouter {
public:
    explicit MapLayouter(const Scene& scene)
        : m_scene(scene), m_layout(blankLayout(scene)), m_branches(scene.nodes.size()) {
        for (Index i = 0; i < scene.edges.size(); ++i) {
            if (const SceneEdge& edge = scene.edges[i]; !edge.quiet) {
                m_branches[edge.from].children.push_back(edge.to);
                m_branches[edge.to].way = i;
            }
        }
    }

    Layout make() {
        findRoots();
        placeAcross();
        for (auto node = m_order.rbegin(); node != m_order.rend(); ++node)
            outline(*node);
        for (const Index node : m_order) {
            const Branch& branch = m_branches[node];
            const double base = isRoot(node) ? 0 : boxOf(m_scene.edges[branch.way].from).center().y();
            boxOf(node).moveTop(base + branch.y - boxOf(node).height() / 2);
        }
        placeTrees();
        for (const Index node : m_order) {
            if (!isRoot(node))
                routeBranch(m_branches[node].way);
        }
        placeColumn();
        settle(m_scene, m_layout);
        return std::move(m_layout);
    }

private:
    struct Branch {
        std::vector<Index> children;
        /// The edge that it hangs by.
        Index way = kNone;
        /// Into m_roots.
        Index tree = 0;
        /// Of its middle, from its parent's.
        double y = 0;
        /// Where its children's lines part.
        double trunk = 0;
        Outline top;
        Outline bottom;
    };

    QRectF& boxOf(Index node) { return m_layout.nodes[node].box; }
    bool isRoot(Index node) const {
        return m_branches[node].way == kNone || (!m_column.empty() && node == m_column.back());
    }

    /// The main tree, then the hubs, then what the start does not lead to; each time those with a branch
    /// first.
    void findRoots() {
        for (Index i = 0; i < m_scene.nodes.size(); ++i) {
            const SceneNode& node = m_scene.nodes[i];
            if (!node.isHidden() && !node.isInner() && m_branches[i].way == kNone)
                m_roots.push_back(i);
        }
        const bool hasStart = std::ranges::any_of(m_scene.nodes, &SceneNode::isMarker);
        std::ranges::stable_sort(m_roots, {}, [&](Index index) {
            const SceneNode& node = m_scene.nodes[index];
            const bool isMain = hasStart ? node.isMarker() : index == m_scene.order.front();
            return std::tuple(!isMain, !node.isHub, node.descendants == 0);
        });
        if (hasStart)
            m_roots[0] = endOfColumn(m_roots[0]);
    }

    /// The root of the main tree: the first choice if a column leads to it, else the start.
    Index endOfColumn(Index start) {
        m_column = {start};
        while (m_branches[m_column.back()].children.size() == 1)
            m_column.push_back(m_branches[m_column.back()].children[0]);
        if (m_column.size() <= kShortestColumn || m_scene.nodes[m_column.back()].descendants == 0)
            m_column.clear();
        return m_column.empty() ? start : m_column.back();
    }

    double rightOf(Index index) {
        const SceneNode& node = m_scene.nodes[index];
        return boxOf(index).right() + (node.folded ? foldedHandleWidth(m_fonts, node) + 3 : 0);
    }

    /// Centres the column's states on one line, whose labels are on its right. Returns its width.
    double centreColumn() {
        double middle = 0;
        double label = 0;
        for (const Index node : m_column) {
            const Index way = m_branches[node].way;
            middle = std::max(middle, m_scene.nodes[node].size.width() / 2);
            label = std::max(label, way == kNone ? 0 : m_scene.edges[way].labelSize.width() + 4);
        }
        for (const Index node : m_column)
            boxOf(node).moveLeft(middle - boxOf(node).width() / 2);
        return middle + std::max(middle, label);
    }

    /// Siblings start at the same distance from their parent, which leaves room for their longest label.
    void placeAcross() {
        m_order = m_roots;
        for (Index tree = 0; tree < m_roots.size(); ++tree) {
            boxOf(m_roots[tree]).moveLeft(0);
            m_branches[m_roots[tree]].tree = tree;
        }
        const double column = centreColumn();
        for (size_t next = 0; next < m_order.size(); ++next) {
            const Index node = m_order[next];
            Branch& branch = m_branches[node];
            const bool endsColumn = !m_column.empty() && node == m_column.back();
            const double stub = m_scene.nodes[node].isMarker() ? kBend + 2 : kStub;
            branch.trunk = std::max(rightOf(node), endsColumn ? column : 0) + stub;
            double reach = 0;
            for (const Index child : branch.children) {
                const SceneEdge& edge = m_scene.edges[m_branches[child].way];
                reach = std::max(reach, tailRoom(edge) + edge.labelSize.width() + kHeadRoom);
            }
            for (const Index child : branch.children) {
                boxOf(child).moveLeft(branch.trunk + reach);
                m_branches[child].tree = branch.tree;
                m_order.push_back(child);
            }
        }
    }

    static double tailRoom(const SceneEdge& edge) { return kBend + (edge.pop == kNone ? 2 : kHeadRoom - 3); }

    /// Puts the children one under another, and gives the branch their outline.
    void stack(Branch& branch) {
        for (const Index index : branch.children) {
            Branch& child = m_branches[index];
            child.y = branch.bottom.steps.empty() ? 0 : overlap(branch.bottom, child.top) + kRowGap;
            child.top.shift += child.y;
            child.bottom.shift += child.y;
            branch.bottom.cover(std::move(child.bottom));
            if (!branch.top.steps.empty())
                child.top.cover(std::move(branch.top));
            branch.top = std::move(child.top);
        }
    }

    void outline(Index node) {
        Branch& branch = m_branches[node];
        stack(branch);
        const double middle = branch.children.empty() ? 0 : middleOf(branch.children);
        for (const Index child : branch.children)
            m_branches[child].y -= middle;
        branch.top.shift -= middle;
        branch.bottom.shift -= middle;
        // Half a gap more on its right keeps a neighbour's trunk and corners clear of it.
        const double right = branch.children.empty() ? rightOf(node) + kBend : branch.trunk - kBend;
        const double half = boxOf(node).height() / 2;
        branch.top.steps.push_back({right, -half - branch.top.shift});
        branch.bottom.steps.push_back({right, half - branch.bottom.shift});
    }

    /// Level with a child if one is nearly so, since a line with a small step in it looks like a mistake.
    double middleOf(const std::vector<Index>& children) const {
        const double middle = m_branches[children.back()].y / 2;
        for (const Index child : children) {
            if (std::abs(m_branches[child].y - middle) < 2 * kBend)
                return m_branches[child].y;
        }
        return middle;
    }

    void routeBranch(Index index) {
        const SceneEdge& edge = m_scene.edges[index];
        const QPointF start(boxOf(edge.from).right(), boxOf(edge.from).center().y());
        const QPointF end(boxOf(edge.to).left(), boxOf(edge.to).center().y());
        const double trunk = m_branches[edge.from].trunk;
        QPolygonF route({start});
        if (std::abs(end.y() - start.y()) > 0.5) {
            const double bend =
                std::copysign(std::min(kBend, std::abs(end.y() - start.y()) / 2), end.y() - start.y());
            lineTo(route, {trunk - kBend, start.y()});
            route << QPointF(trunk - kBend / 2, start.y()) << QPointF(trunk, start.y() + bend / 2)
                  << QPointF(trunk, start.y() + bend);
            lineTo(route, {trunk, end.y() - bend});
            route << QPointF(trunk, end.y() - bend / 2) << QPointF(trunk + kBend / 2, end.y());
            route << QPointF(trunk + kBend, end.y());
        } else {
            lineTo(route, {trunk + kBend, end.y()});
        }
        // The last segment is this edge's alone, and so has the heads.
        lineTo(route, end);
        m_layout.edges[index].route = route;
        if (!edge.labelSize.isEmpty()) {
            const double middle = (trunk + tailRoom(edge) + end.x() - kHeadRoom) / 2;
            m_layout.edges[index].label = boxAround({middle, end.y()}, edge.labelSize);
        }
    }

    /// Upwards from the first choice, where nothing else is.
    void placeColumn() {
        for (size_t i = m_column.size(); i-- > 1;) {
            const Index way = m_branches[m_column[i]].way;
            const SceneEdge& edge = m_scene.edges[way];
            const QPointF end(boxOf(edge.to).center().x(), boxOf(edge.to).top());
            const double gap = kColumnGap + (edge.pop == kNone ? 0 : 8);
            boxOf(edge.from).moveBottom(end.y() - gap);
            EdgePlace& place = m_layout.edges[way];
            place.route = QPolygonF({end - QPointF(0, gap)});
            lineTo(place.route, end);
            if (!edge.labelSize.isEmpty())
                place.label =
                    boxAround(end + QPointF(edge.labelSize.width() / 2 + 4, -gap / 2), edge.labelSize);
        }
    }

    /// The other trees go in rows below the main one.
    void placeTrees() {
        std::vector<QRectF> extents(m_roots.size());
        for (const Index node : m_order)
            extents[m_branches[node].tree] |=
                boxOf(node).adjusted(0, 0, rightOf(node) - boxOf(node).right(), 0);
        double area = 0;
        for (size_t tree = 1; tree < extents.size(); ++tree)
            area += (extents[tree].width() + kTreeGap) * (extents[tree].height() + kTreeGap);
        std::vector<QPointF> shifts(extents.size());
        const QRectF first = extents.empty() ? QRectF() : extents[0];
        const double width = std::max({first.right(), std::sqrt(area * 2), 440.0});
        QPointF next(0, first.bottom() + kMainGap);
        double bottom = next.y();
        for (size_t tree = 1; tree < extents.size(); ++tree) {
            if (next.x() > 0 && next.x() + extents[tree].width() > width)
                next = {0, bottom + kTreeGap};
            shifts[tree] = next - extents[tree].topLeft();
            next.rx() += extents[tree].width() + kTreeGap;
            bottom = std::max(bottom, next.y() + extents[tree].height());
        }
        for (const Index node : m_order) {
            boxOf(node).translate(shifts[m_branches[node].tree]);
            m_branches[node].trunk += shifts[m_branches[node].tree].x();
        }
    }

    const Scene& m_scene;
    DiagramFonts m_fonts;
    Layout m_layout;
    /// By node.
    std::vector<Branch> m_branches;
    std::vector<Index> m_roots;
    /// From the start to the first choice; empty if they run across as the rest does.
    std::vector<Index> m_column;
    /// The nodes of the trees, each after its parent.
    std::vector<Index> m_order;
};

} // namespace

Layout layOutMap(const Scene& scene) {
    return MapLayouter(scene).make();
}

} // namespace inspector
