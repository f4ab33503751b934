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

QPainterPath closedPath(const QList<QPointF>& corners) {
    QPainterPath path;
    path.addPolygon(corners);
    path.closeSubpath();
    return path;
}

QColor colourOf(GraphStatus status, const Theme& theme, const QColor& otherwise) {
    if (status == GraphStatus::Unexpected || status == GraphStatus::Lost)
        return theme.error;
    return status == GraphStatus::Gained ? theme.good : otherwise;
}

class DiagramDrawer {
public:
    DiagramDrawer(Surface& surface, const Scene& scene, const Layout& layout, const Theme& theme,
                  const Highlights& highlights)
        : m_surface(surface), m_scene(scene), m_layout(layout), m_theme(theme), m_highlights(highlights),
          m_stacked(flagsOf(highlights.stack)),
          m_matched(flagsOf(highlights.matches.value_or(std::vector<Index>()))) {}

    /// `pixel` is the size of one on screen, or 0 for an export.
    void draw(const QRectF& visible, double pixel) {
        const auto isVisible = [&](const QRectF& box) {
            return visible.isNull() || visible.intersects(grown(box, 30));
        };
        std::vector<Index> edges;
        double length = 0;
        for (Index i = 0; i < m_scene.edges.size(); ++i) {
            const QRectF box = m_layout.edges[i].route.boundingRect();
            if (isVisible(box) || isVisible(m_layout.edges[i].label)) {
                edges.push_back(i);
                length += lengthOf(box.bottomRight() - box.topLeft());
            }
        }
        if (pixel > 0 && length > kMostWidePixels * pixel)
            m_widestLine = pixel * 0.99;
        const auto lit =
            std::stable_partition(edges.begin(), edges.end(), [&](Index i) { return !isLit(i); });
        for (const Index edge : edges)
            drawEdge(edge);
        for (auto edge = edges.begin(); edge != lit; ++edge)
            drawLabel(*edge);
        for (Index i = 0; i < m_scene.nodes.size(); ++i) {
            if (isVisible(m_layout.nodes[i].box))
                drawNode(i);
        }
        for (auto edge = lit; edge != edges.end(); ++edge)
            drawLabel(*edge);
    }

private:
    std::vector<bool> flagsOf(const std::vector<Index>& nodes) const {
        std::vector<bool> flags(m_scene.nodes.size());
        for (const Index node : nodes) {
            if (node < flags.size())
                flags[node] = true;
        }
        return flags;
    }

    bool touches(const Hit& hit, Index edge) const {
        return hit.edge == edge || hit.node == m_scene.edges[edge].from || hit.node == m_scene.edges[edge].to;
    }

    bool isLit(Index edge) const {
        return edge == m_highlights.currentEdge || touches(m_highlights.selected, edge) ||
               touches(m_highlights.hovered, edge);
    }

    /// An edge that has a status keeps the colour that goes with it.
    QColor litColour(Index edge) const {
        QColor colour = touches(m_highlights.selected, edge) ? m_theme.link : m_theme.text;
        if (edge == m_highlights.currentEdge)
            colour = m_theme.emphasis;
        return colourOf(m_scene.edges[edge].status, m_theme, colour);
    }

    Group groupOf(const char* role, Index edge) const {
        const double dimming = m_highlights.matches && !isLit(edge) ? kDimmed : 1;
        return {role,
                m_layout.edges[edge].opacity * dimming,
                {},
                {{"from", m_scene.edges[edge].from}, {"to", m_scene.edges[edge].to}}};
    }

    void drawEdge(Index index) {
        const QPolygonF& route = m_layout.edges[index].route;
        Arrow arrow = arrowOf(m_scene.edges[index], m_theme);
        if (isLit(index)) {
            arrow.stroke.colour = litColour(index);
            arrow.stroke.width = std::max(arrow.stroke.width, index == m_highlights.currentEdge ? 2.4 : 1.7);
        } else if (m_scene.big) {
            arrow.stroke.colour = mixed(arrow.stroke.colour, m_theme.canvas, 0.35);
            arrow.stroke.width = std::min(arrow.stroke.width, m_widestLine);
        }
        m_surface.begin(groupOf("edge", index));
        if (index == m_highlights.selected.edge)
            m_surface.shape(pathOf(route), {}, {translucent(m_theme.link, 0.25), 9});
        if (m_surface.shows(TextRole::Title))
            drawArrow(m_surface, route, arrow, m_theme);
        else // Heads would be specks, and there may be thousands.
            m_surface.shape(pathOf(route), {}, arrow.stroke);
        m_surface.end();
    }

    void drawLabel(Index index) {
        const SceneEdge& edge = m_scene.edges[index];
        const bool hasText = (!m_scene.big || isLit(index)) && m_surface.shows(TextRole::Label);
        if (!hasText && edge.finding == Severity::Off)
            return;
        const QRectF& room = m_layout.edges[index].label;
        const QPolygonF lines = flattened(m_layout.edges[index].route);
        m_surface.begin(groupOf("label", index));
        if (hasText)
            drawLabelText(index, room, lines);
        if (edge.finding != Severity::Off) {
            const QPointF early = alongLines(lines, 0.3).first;
            const QPointF late = alongLines(lines, 0.62).first;
            const bool isEarly = lengthOf(early - room.center()) > lengthOf(late - room.center());
            drawFindingMark(m_surface, edge.finding, m_theme, isEarly ? early : late);
        }
        m_surface.end();
    }

    void drawLabelText(Index index, const QRectF& room, const QPolygonF& lines) {
        const SceneEdge& edge = m_scene.edges[index];
        const double lineHeight = styleOf(TextRole::Label).lineHeight;
        double width = 0;
        for (const QString& line : edge.label)
            width = std::max(width, m_surface.fonts().width(TextRole::Label, line));
        // The room allows for a larger count, so the text keeps to the side where its line is.
        const QPointF slack((room.width() - width) / 2 - kLabelPadding, 0);
        const auto gapAt = [&](QPointF centre) { return lengthOf(nearestOnLines(lines, centre) - centre); };
        const double lean = gapAt(room.center() - slack) - gapAt(room.center() + slack);
        const int side = std::abs(lean) < 3 ? 0 : static_cast<int>(std::copysign(1, lean));
        const auto anchor = static_cast<Anchor>(side + 1);
        const QPointF centre = room.center() + slack * side;
        const double x = centre.x() + side * width / 2;
        m_surface.box(boxAround(centre, {width + 2, room.height() - 2}), 3,
                      translucent(m_theme.canvas, 0.85));
        const QColor colour =
            isLit(index) ? litColour(index) : colourOf(edge.status, m_theme, m_theme.mutedText);
        for (int i = 0; i < edge.label.size(); ++i)
            m_surface.text({x, room.top() + (i + 0.5) * lineHeight}, anchor, TextRole::Label, colour,
                           edge.label[i]);
    }

    void drawNode(Index index) {
        const SceneNode& node = m_scene.nodes[index];
        const QRectF& box = m_layout.nodes[index].box;
        const double dimming = m_highlights.matches && !m_matched[index] ? kDimmed : 1;
        Group group{node.isState() ? "node" : "marker", m_layout.nodes[index].opacity * dimming};
        group.numbers = {{"node", index}};
        if (node.title.size() > 1)
            group.title = QString::fromStdString(joined(shownLines(node.name), "\n"));
        m_surface.begin(group);
        const auto ring = [&](double gap, const QColor& colour) {
            m_surface.box(grown(box, gap), cornerRadius(box) + gap, {}, {colour, 2});
        };
        if (m_matched[index])
            ring(index == m_highlights.selected.node ? 8 : 5, m_theme.emphasis);
        if (index == m_highlights.selected.node)
            ring(5, m_theme.link);
        if (node.isState())
            drawState(index, box);
        else
            drawMarker(m_surface, node.role, box, m_theme.mutedText);
        m_surface.end();
    }

    void drawState(Index index, const QRectF& box) {
        const SceneNode& node = m_scene.nodes[index];
        const QColor colour = m_theme.stateColour(node.colour);
        const bool topmost = m_stacked[index] && index == m_highlights.stack.back();
        const bool absent = !node.visited || node.status == GraphStatus::Lost;
        QColor fill = absent ? m_theme.canvas : mixed(m_theme.card, colour, m_theme.isDark ? 0.03 : 0.05);
        Stroke border{colour, 1.4, absent ? Dash::Dashed : Dash::Solid};
        if (m_stacked[index]) {
            fill = m_theme.stateFill(node.colour, topmost);
            border.width = topmost ? 3.4 : 2.4;
        }
        if (index == m_highlights.hovered.node)
            fill = mixed(fill, colour, 0.1);
        // From afar a thin border would vanish, and the colour with it.
        if (!m_surface.shows(TextRole::Name) && !absent)
            fill = mixed(fill, colour, 0.6);
        if (topmost)
            m_surface.box(grown(box, 5), cornerRadius(box) + 5, translucent(colour, 0.2));
        m_surface.box(box, cornerRadius(box), fill, border);
        drawContents(node, box, absent);

        if (node.finding != Severity::Off)
            drawFindingMark(m_surface, node.finding, m_theme, box.topRight() + QPointF(-4, 2));
        if (index < m_highlights.instances.size() && m_highlights.instances[index] > 0) {
            const QString count = QString::number(m_highlights.instances[index]);
            const double width = std::max(18.0, m_surface.fonts().width(TextRole::Badge, count) + 10);
            const QRectF badge(box.left() - 7, box.top() - 9, width, 18);
            m_surface.box(badge, 9, colour, {m_theme.canvas, 1.5});
            m_surface.text(badge.center(), Anchor::Middle, TextRole::Badge, m_theme.textOnState, count);
        }
    }

    void drawContents(const SceneNode& node, const QRectF& box, bool absent) {
        const double textHeight = node.title.size() * styleOf(TextRole::Name).lineHeight +
                                  (node.note.isEmpty() ? 1 : 2) * styleOf(TextRole::Caption).lineHeight;
        double y = box.center().y() - textHeight / 2;
        if (!node.picture.isNull()) {
            y = box.bottom() - kNodePadding - textHeight;
            QRectF frame = grown(box, -kPictureInset);
            frame.setBottom(y - kNodePadding);
            if (frame.height() > 1) {
                const QSizeF size = QSizeF(node.picture.size()).scaled(frame.size(), Qt::KeepAspectRatio);
                m_surface.image(boxAround(frame.center(), size), node.picture);
            }
        }
        const auto line = [&](TextRole role, const QColor& colour, const QString& text) {
            const double height = styleOf(role).lineHeight;
            m_surface.text({box.center().x(), y + height / 2}, Anchor::Middle, role, colour, text);
            y += height;
        };
        if (node.name.empty())
            line(TextRole::Name, m_theme.faintText, QStringLiteral("(no name)"));
        for (const QString& text : node.name.empty() ? QStringList() : node.title)
            line(TextRole::Name, absent ? m_theme.faintText : m_theme.text, text);
        line(TextRole::Caption, m_theme.mutedText, node.caption);
        if (!node.note.isEmpty()) {
            const QColor plain = node.status == GraphStatus::Plain ? m_theme.warning : m_theme.faintText;
            line(TextRole::Badge, colourOf(node.status, m_theme, plain), node.note);
        }
    }

    Surface& m_surface;
    const Scene& m_scene;
    const Layout& m_layout;
    const Theme& m_theme;
    const Highlights& m_highlights;
    std::vector<bool> m_stacked;
    std::vector<bool> m_matched;
    double m_widestLine = HUGE_VAL;
};

} // namespace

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
    const double length = 7 + arrow.stroke.width * 1.3;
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
    const QPainterPath tail = arrow.twoHeaded ? takeHead(line) : QPainterPath();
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

void drawDiagram(Surface& surface, const Scene& scene, const Layout& layout, const Theme& theme) {
    DiagramDrawer(surface, scene, layout, theme, {}).draw({}, 0);
}

void paintDiagram(QPainter& painter, const Scene& scene, const Layout& layout, const Theme& theme,
                  const Highlights& highlights, const QRectF& visible) {
    PainterSurface surface(painter, kSmallestText);
    const double pixel = 1 / std::sqrt(std::abs(painter.deviceTransform().determinant()));
    if (layout.shape == scene.shape)
        DiagramDrawer(surface, scene, layout, theme, highlights).draw(visible, visible.isNull() ? 0 : pixel);
}

void paintFindingMark(QPainter& painter, Severity severity, const Theme& theme, QPointF centre) {
    PainterSurface surface(painter);
    drawFindingMark(surface, severity, theme, centre);
}

} // namespace inspector
