#include "diagram/layout/route.h"
#include "diagram/paint/drawing.h"
#include "words/diagram_labels.h"
#include "words/labels.h"

#include <QPainter>

#include <cmath>

namespace inspector {
namespace {

using Anchor = Surface::Anchor;

constexpr double kDimmed = 0.25;
/// In device pixels.
constexpr double kSmallestText = 3.5;
/// When the edges in view are longer than this together, those that are not lit are drawn one pixel wide. Qt
/// takes some fifty times as long over a wider line, and works through its parts outside the view too.
constexpr double kMostWidePixels = 100'000;
/// Below the first zoom the current state gets a tag, which is drawn as at the second.
constexpr double kTaggedZoom = 0.6;
constexpr double kTagZoom = 0.85;
/// Finding room for a label looks at every node.
constexpr size_t kMostLabelSearches = 100'000;
constexpr size_t kMostEdgesInTitle = 12;

struct View {
    /// Null for all of it.
    QRectF visible;
    /// Screen pixels for each of the diagram's, and the size of a device pixel. 0 for an export.
    double zoom = 0;
    double pixel = 0;
    /// For the edges' titles; may be null.
    const Graph* graph = nullptr;
    bool quietEdges = false;
};

class DiagramDrawer {
public:
    DiagramDrawer(Surface& surface, const Scene& scene, const Layout& layout, const Theme& theme,
                  const Highlights& highlights, const View& view)
        : m_surface(surface), m_scene(scene), m_layout(layout), m_theme(theme), m_highlights(highlights),
          m_view(view), m_selected(scene.standIn(highlights.selected.node)),
          m_hovered(scene.standIn(highlights.hovered.node)), m_looks(scene.nodes.size()),
          m_breaks(scene.edges.size()) {
        gatherLooks();
    }

    /// Quiet edges cross the states, so they go on top.
    void draw() {
        std::vector<Index> loud;
        std::vector<Index> quiet;
        for (const Index edge : edgesInView())
            (m_scene.edges[edge].quiet ? quiet : loud).push_back(edge);
        drawNodes(true);
        for (const Index edge : loud)
            drawEdge(edge);
        const auto lit = std::ranges::find_if(loud, [&](Index edge) { return isLit(edge); });
        std::for_each(loud.begin(), lit, [&](Index edge) { drawLabel(edge); });
        drawNodes(false);
        for (const Index edge : quiet)
            drawEdge(edge);
        std::for_each(lit, loud.end(), [&](Index edge) { drawLabel(edge); });
        m_searchesLeft = kMostLabelSearches / std::max<size_t>(m_taken.size(), 1);
        std::for_each(quiet.rbegin(), quiet.rend(), [&](Index edge) { drawLabel(edge); });
        drawTag();
    }

private:
    void gatherLooks() {
        const auto mark = [&](const std::vector<Index>& nodes, bool NodeLook::*flag) {
            for (const Index node : nodes) {
                if (node < m_looks.size())
                    m_looks[m_scene.standIn(node)].*flag = true;
            }
        };
        const std::vector<Index>& stack = m_highlights.stack;
        mark(stack, &NodeLook::stacked);
        if (!stack.empty())
            mark(m_scene.form == Scene::Form::Set ? stack : std::vector{stack.back()}, &NodeLook::topmost);
        mark(m_highlights.innerStates, &NodeLook::stacked);
        mark(m_highlights.breakNodes, &NodeLook::hasBreakpoint);
        mark(m_highlights.matches.value_or(std::vector<Index>()), &NodeLook::matched);
        mark({m_selected}, &NodeLook::selected);
        mark({m_hovered}, &NodeLook::hovered);
        for (Index i = 0; i < m_looks.size(); ++i) {
            m_looks[i].showsHandle = m_view.zoom > 0;
            m_looks[m_scene.standIn(i)].instances +=
                i < m_highlights.instances.size() ? m_highlights.instances[i] : 0;
        }
        for (const Index edge : m_highlights.breakEdges) {
            if (edge < m_breaks.size())
                m_breaks[edge] = true;
        }
    }

    bool isVisible(const QRectF& box) const {
        return m_view.visible.isNull() || m_view.visible.intersects(grown(box, 30));
    }

    /// The lit ones last, and the cursor's after those.
    std::vector<Index> edgesInView() {
        std::vector<Index> edges;
        double length = 0;
        for (Index i = 0; i < m_scene.edges.size(); ++i) {
            if (isOnDemand(i) && !m_view.quietEdges)
                continue;
            const QRectF box = m_layout.edges[i].route.boundingRect();
            if (isVisible(box) || isVisible(m_layout.edges[i].label)) {
                edges.push_back(i);
                length += lengthOf(box.bottomRight() - box.topLeft());
            }
        }
        if (m_view.pixel > 0 && length > kMostWidePixels * m_view.pixel)
            m_widestLine = m_view.pixel * 0.99;
        std::ranges::stable_sort(edges, {}, [&](Index i) { return isLit(i) + isSingledOut(i); });
        return edges;
    }

    bool touches(Index node, Index edge) const {
        return node == m_scene.edges[edge].from || node == m_scene.edges[edge].to;
    }

    bool isSingledOut(Index edge) const {
        return edge == m_highlights.currentEdge || edge == m_highlights.selected.edge ||
               edge == m_highlights.hovered.edge;
    }

    bool isLit(Index edge) const {
        return isSingledOut(edge) || touches(m_selected, edge) || touches(m_hovered, edge);
    }

    bool isOnDemand(Index index) const {
        const SceneEdge& edge = m_scene.edges[index];
        return edge.quiet && !edge.notable && !m_breaks[index] && !isLit(index);
    }

    /// An edge that has a status keeps the colour that goes with it.
    QColor litColour(Index edge) const {
        const bool isSelected = edge == m_highlights.selected.edge || touches(m_selected, edge);
        QColor colour = isSelected ? m_theme.link : m_theme.text;
        if (edge == m_highlights.currentEdge)
            colour = m_theme.emphasis;
        return colourOf(m_scene.edges[edge].status, m_theme, colour);
    }

    QString titleOf(const SceneEdge& edge) const {
        std::vector<std::string> lines;
        for (size_t i = 0; i <= edge.merged.size() && i < kMostEdgesInTitle; ++i) {
            const GraphEdge& part = m_view.graph->edges[i == 0 ? edge.edge : edge.merged[i - 1]];
            lines.push_back(edgeTitle(*m_view.graph, part, edge.count > 0));
        }
        if (lines.size() <= edge.merged.size())
            lines.push_back(moreText(edge.merged.size() + 1 - lines.size()));
        return QString::fromStdString(joined(lines, "\n"));
    }

    Group groupOf(const char* role, Index edge) const {
        const double dimming = m_highlights.matches && !isLit(edge) ? kDimmed : 1;
        return {role,
                m_layout.edges[edge].opacity * dimming,
                {},
                {{"from", m_scene.edges[edge].from}, {"to", m_scene.edges[edge].to}}};
    }

    void drawEdge(Index index) {
        const SceneEdge& edge = m_scene.edges[index];
        const QPolygonF& route = m_layout.edges[index].route;
        Arrow arrow = arrowOf(edge, m_theme);
        arrow.small = m_scene.form != Scene::Form::Graph;
        arrow.sharesStart = m_scene.form == Scene::Form::Map && !edge.quiet;
        if (arrow.small || edge.quiet)
            arrow.stroke.width = edge.forced ? 1.8 : 0.75 + arrow.stroke.width * 0.3;
        if (isLit(index)) {
            arrow.stroke.colour = litColour(index);
            arrow.stroke.width = std::max(arrow.stroke.width, index == m_highlights.currentEdge ? 2.4 : 1.7);
        } else if (isOnDemand(index)) {
            arrow.stroke.colour = colourOf(edge.status, m_theme, m_theme.link);
        } else {
            arrow.stroke.colour = mixed(arrow.stroke.colour, m_theme.canvas, m_scene.big ? 0.35 : 0);
            arrow.stroke.width = std::min(arrow.stroke.width, m_widestLine);
        }
        Group group = groupOf(isOnDemand(index) ? "edge quiet" : "edge", index);
        if (m_view.graph && m_surface.hasTitles())
            group.title = titleOf(edge);
        m_surface.begin(group);
        if (index == m_highlights.selected.edge)
            m_surface.shape(pathOf(route), {}, {translucent(m_theme.link, 0.25), 9});
        if (m_surface.shows(TextRole::Title))
            drawArrow(m_surface, route, arrow, m_theme);
        else // Heads would be specks, and there may be thousands.
            m_surface.shape(pathOf(route), {}, arrow.stroke);
        m_surface.end();
    }

    double labelWidth(const SceneEdge& edge) const {
        double width = 0;
        for (const QString& line : edge.label)
            width = std::max(width, m_surface.fonts().width(TextRole::Label, line));
        return width;
    }

    /// On the line, clear of states and labels; for an edge that is singled out, else beside it. Null if
    /// there is no such place, and the edge is one of many.
    QRectF roomForQuietLabel(Index index, const QPolygonF& lines) {
        const SceneEdge& edge = m_scene.edges[index];
        const QSizeF size(labelWidth(edge) + 2 * kLabelPadding,
                          edge.label.size() * styleOf(TextRole::Label).lineHeight + 1);
        const bool searches = m_searchesLeft > 0;
        m_searchesLeft -= searches;
        constexpr int kPlaces = 15;
        constexpr double kSides[] = {0, 0.5, -0.5};
        const int tries = isSingledOut(index) ? 3 * kPlaces : searches ? kPlaces : 0;
        for (int attempt = 0; attempt < tries; ++attempt) {
            const int i = attempt % kPlaces;
            const double fraction = 0.5 + (i % 2 == 0 ? i : -i - 1) * 0.028;
            const QPointF aside(kSides[attempt / kPlaces] * size.width(), 0);
            const QRectF room = boxAround(alongLines(lines, fraction).first + aside, size);
            if (std::ranges::any_of(m_taken, [&](const QRectF& box) { return box.intersects(room); }) ||
                (m_view.zoom == 0 && !m_extent.contains(room)))
                continue;
            if (!isOnDemand(index))
                m_taken.push_back(room);
            return room;
        }
        return isSingledOut(index) ? boxAround(alongLines(lines, 0.5).first, size) : QRectF();
    }

    void drawLabel(Index index) {
        const SceneEdge& edge = m_scene.edges[index];
        const bool hasText =
            !edge.label.isEmpty() && (!m_scene.big || isLit(index)) && m_surface.shows(TextRole::Label);
        if (!hasText && edge.finding == Severity::Off && !m_breaks[index])
            return;
        const QPolygonF& route = m_layout.edges[index].route;
        const QPolygonF lines = flattened(route);
        const QRectF room =
            edge.quiet && hasText ? roomForQuietLabel(index, lines) : m_layout.edges[index].label;
        m_surface.begin(groupOf(isOnDemand(index) ? "label quiet" : "label", index));
        if (hasText && !room.isNull())
            drawLabelText(index, room, lines);
        if (hasText && !edge.quiet)
            m_taken.push_back(room);

        QPointF first = alongLines(lines, 0.3).first;
        QPointF second = alongLines(lines, 0.62).first;
        if (lengthOf(first - room.center()) < lengthOf(second - room.center()))
            std::swap(first, second);
        if (m_scene.form == Scene::Form::Map && !edge.quiet) {
            first = route.size() > 4 ? route[route.size() - 4] - QPointF(7, 0)
                                     : pointAt(route, 0.4) - QPointF(12, 0);
            second = first - QPointF(13, 0);
        }
        if (edge.finding != Severity::Off)
            drawFindingMark(m_surface, edge.finding, m_theme, first);
        if (m_breaks[index])
            drawBreakpointMark(m_surface, m_theme, edge.finding == Severity::Off ? first : second);
        m_surface.end();
    }

    /// The canvas under the tints of the boxes around a node.
    QColor backgroundOf(Index node) const {
        QColor colour = m_theme.canvas;
        for (Index box = m_scene.nodes[node].parent; box != kNone && m_scene.nodes[box].isBox;
             box = m_scene.nodes[box].parent)
            colour = mixed(colour, m_theme.stateColour(m_scene.nodes[box].colour), boxTint(m_looks[box]));
        return colour;
    }

    void drawLabelText(Index index, const QRectF& room, const QPolygonF& lines) {
        const SceneEdge& edge = m_scene.edges[index];
        const double lineHeight = styleOf(TextRole::Label).lineHeight;
        const double width = labelWidth(edge);
        // The room allows for a larger count, so the text keeps to the side where its line is.
        const QPointF slack((room.width() - width) / 2 - kLabelPadding, 0);
        const auto gapAt = [&](QPointF centre) { return lengthOf(nearestOnLines(lines, centre) - centre); };
        const double lean = gapAt(room.center() - slack) - gapAt(room.center() + slack);
        const int side = std::abs(lean) < 3 ? 0 : static_cast<int>(std::copysign(1, lean));
        const auto anchor = static_cast<Anchor>(side + 1);
        const QPointF centre = room.center() + slack * side;
        const double x = centre.x() + side * width / 2;
        const bool isOnLine = m_scene.form != Scene::Form::Graph || edge.quiet;
        m_surface.box(boxAround(centre, {width + (isOnLine ? 5 : 2), room.height() - 2}), 3,
                      isOnLine ? backgroundOf(edge.from) : translucent(m_theme.canvas, 0.85));
        const QColor colour =
            isLit(index) ? litColour(index) : colourOf(edge.status, m_theme, m_theme.mutedText);
        for (int i = 0; i < edge.label.size(); ++i)
            m_surface.text({x, room.top() + (i + 0.5) * lineHeight}, anchor, TextRole::Label, colour,
                           edge.label[i]);
    }

    /// The whole name, where the node shows less than that.
    static QString titleOf(const SceneNode& node) {
        if (node.role == SceneNode::Role::Region || node.isMarker())
            return QString::fromStdString(shownName(node.machine));
        const QString name = QString::fromStdString(joined(shownLines(node.name), "\n"));
        if (node.compact && !node.caption.isEmpty())
            return name + '\n' + node.caption;
        return node.title == QStringList(name) ? QString() : name;
    }

    void drawNodes(bool boxes) {
        constexpr const char* kRoles[] = {"node", "marker", "marker", "region", "inner"};
        for (const Index index : m_scene.order) {
            const SceneNode& node = m_scene.nodes[index];
            const NodePlace& place = m_layout.nodes[index];
            if (node.isBox != boxes || !isVisible(place.box | place.handle))
                continue;
            const bool standsOut = m_looks[index].matched || m_looks[index].topmost;
            const double dimming = m_highlights.matches && !standsOut ? kDimmed : 1;
            Group group{boxes ? "node box" : kRoles[static_cast<int>(node.role)], place.opacity * dimming};
            group.numbers = {{"node", index}};
            group.title = m_surface.hasTitles() ? titleOf(node) : QString();
            m_surface.begin(group);
            drawNode(m_surface, node, place, m_looks[index], m_theme);
            m_surface.end();
            m_taken.push_back(boxes ? QRectF(place.box.topLeft(), node.size) : place.box);
            m_extent |= grown(place.box, 20);
        }
    }

    void drawTag() {
        const Index index = m_highlights.stack.empty() ? kNone : m_scene.standIn(m_highlights.stack.back());
        if (index == kNone || !m_highlights.tagsCurrent || m_view.zoom <= 0 || m_view.zoom >= kTaggedZoom ||
            m_scene.form == Scene::Form::Set)
            return;
        const double scale = kTagZoom / m_view.zoom;
        QPointF centre = m_layout.nodes[index].box.center();
        if (m_view.visible.contains(centre)) {
            const QSizeF half = nameTagSize(m_surface.fonts(), m_scene.nodes[index]) * scale / 2;
            centre = nearestIn(
                m_view.visible.adjusted(half.width(), half.height(), -half.width(), -half.height()), centre);
        }
        m_surface.begin({.role = "current", .offset = centre, .scale = scale});
        drawNameTag(m_surface, m_scene.nodes[index], m_theme);
        m_surface.end();
    }

    Surface& m_surface;
    const Scene& m_scene;
    const Layout& m_layout;
    const Theme& m_theme;
    const Highlights& m_highlights;
    View m_view;
    Index m_selected;
    Index m_hovered;
    /// By node, and by edge.
    std::vector<NodeLook> m_looks;
    std::vector<bool> m_breaks;
    /// What a quiet edge's label must keep clear of, and in an export stay within.
    std::vector<QRectF> m_taken;
    QRectF m_extent;
    size_t m_searchesLeft = 0;
    double m_widestLine = HUGE_VAL;
};

} // namespace

void drawDiagram(Surface& surface, const Graph& graph, const Scene& scene, const Layout& layout,
                 const Theme& theme, bool quietEdges) {
    DiagramDrawer(surface, scene, layout, theme, {}, {.graph = &graph, .quietEdges = quietEdges}).draw();
}

void paintDiagram(QPainter& painter, const Scene& scene, const Layout& layout, const Theme& theme,
                  const Highlights& highlights, const QRectF& visible) {
    PainterSurface surface(painter, kSmallestText);
    const auto zoomOf = [](const QTransform& transform) {
        return std::sqrt(std::abs(transform.determinant()));
    };
    const View view{visible, zoomOf(painter.worldTransform()),
                    visible.isNull() ? 0 : 1 / zoomOf(painter.deviceTransform())};
    if (layout.shape == scene.shape)
        DiagramDrawer(surface, scene, layout, theme, highlights, view).draw();
}

void paintFindingMark(QPainter& painter, Severity severity, const Theme& theme, QPointF centre) {
    PainterSurface surface(painter);
    drawFindingMark(surface, severity, theme, centre);
}

} // namespace inspector
