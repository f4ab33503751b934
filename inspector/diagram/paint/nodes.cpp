// Draws one node: a state, a box around nested states, a machine inside a state, or a marker.
#include "diagram/layout/route.h"
#include "diagram/paint/drawing.h"

namespace inspector {
namespace {

using Anchor = Surface::Anchor;

class NodeDrawer {
public:
    NodeDrawer(Surface& surface, const SceneNode& node, const NodePlace& place, const NodeLook& look,
               const Theme& theme)
        : m_surface(surface), m_node(node), m_box(place.box), m_handle(place.handle), m_look(look),
          m_theme(theme), m_colour(theme.stateColour(node.colour)),
          m_absent(!node.visited || node.status == GraphStatus::Lost),
          m_solid(look.topmost && !node.isBox && node.picture.isNull() &&
                  node.size.height() <= node.headHeight && node.compact) {}

    void draw() {
        if (m_look.matched)
            ring(m_look.selected ? 8 : 5, m_theme.emphasis);
        if (m_look.selected)
            ring(5, m_theme.link);
        if (m_node.isMarker())
            drawMarker(m_surface, m_node.role, m_box, m_theme.mutedText);
        else if (m_node.role == SceneNode::Role::Region)
            drawRegion();
        else if (m_node.role == SceneNode::Role::InnerState)
            drawInnerState();
        else
            drawState();
        drawMarks();
    }

private:
    /// Compact nodes stand close together, so their rings are tighter.
    void ring(double gap, const QColor& colour) {
        gap *= m_node.compact || m_node.isInner() ? 0.65 : 1;
        m_surface.box(grown(m_box, gap), cornerRadius(m_box) + gap, {}, {colour, 2});
    }

    void drawRegion() {
        const QColor fill = mixed(m_theme.canvas, m_colour, m_look.hovered ? 0.14 : 0.02);
        m_surface.box(m_box, 6, fill, {mixed(m_theme.canvas, m_theme.edge, 0.7), 1, Dash::Dashed});
        const double y = m_box.top() + 10;
        m_surface.text({m_box.left() + 6, y}, Anchor::Left, TextRole::Badge, m_theme.mutedText,
                       m_node.title[0]);
        if (!m_node.caption.isEmpty())
            m_surface.text({m_box.right() - 6, y}, Anchor::Right, TextRole::Caption, m_theme.mutedText,
                           m_node.caption);
    }

    void drawInnerState() {
        const QColor fill =
            m_look.stacked ? m_colour : mixed(m_theme.card, m_colour, m_look.hovered ? 0.25 : 0.1);
        m_surface.box(m_box, 5, fill, {m_colour, 1, m_absent ? Dash::Dashed : Dash::Solid});
        m_surface.text(m_box.center(), Anchor::Middle, TextRole::Caption,
                       m_look.stacked ? m_theme.textOnState : nameColour(), m_node.title[0]);
    }

    QColor fillColour() const {
        if (m_node.isBox)
            return translucent(m_colour, boxTint(m_look));
        if (m_solid)
            return m_colour;
        const double tint = m_node.compact ? 0.11 : m_theme.isDark ? 0.03 : 0.05;
        QColor fill = m_absent ? m_theme.canvas : mixed(m_theme.card, m_colour, tint);
        if (m_look.stacked)
            fill = m_theme.stateFill(m_node.colour, m_look.topmost || m_node.compact);
        if (m_look.hovered)
            fill = mixed(fill, m_colour, 0.1);
        // From afar a thin border would vanish, and the colour with it.
        return m_surface.shows(TextRole::Name) || m_absent ? fill : mixed(fill, m_colour, 0.6);
    }

    void drawState() {
        const double radius = cornerRadius(m_box);
        Stroke border{m_colour, m_node.compact ? 1.2 : 1.4, m_absent ? Dash::Dashed : Dash::Solid};
        if (m_look.stacked)
            border.width = m_look.topmost && !m_solid ? 3.4 : 2.4;
        if (m_solid)
            border.colour = m_theme.emphasis;
        if (m_look.topmost)
            m_surface.box(grown(m_box, 5), radius + 5, translucent(m_colour, m_solid ? 0.35 : 0.2));
        if (m_node.isHub)
            m_surface.box(grown(m_box, 3), radius + 3, {}, {m_colour, 1});
        m_surface.box(m_box, radius, fillColour(), border);

        // A handle inside the node takes its room from the words.
        QRectF head(m_box.topLeft(), QSizeF(m_box.width(), m_node.headHeight));
        if (m_box.contains(m_handle))
            head.setRight(m_handle.left() + 4);
        const int smallLines =
            int{!m_node.caption.isEmpty()} + int{!m_node.waysIn.isEmpty()} + int{!m_node.note.isEmpty()};
        const double wordsHeight = m_node.compact ? compactHeight(m_node.title.size())
                                                  : m_node.title.size() * styleOf(TextRole::Name).lineHeight +
                                                        smallLines * styleOf(TextRole::Caption).lineHeight +
                                                        2 * kNodePadding;
        drawPicture(head.adjusted(kPictureInset, kPictureInset, -kPictureInset, -wordsHeight));
        head.setTop(head.bottom() - wordsHeight);
        if (m_node.compact)
            drawWordsInLine(head);
        else
            drawWordsInColumn(head);
    }

    void drawPicture(const QRectF& frame) {
        if (m_node.picture.isNull() || frame.height() <= 1)
            return;
        const QSizeF size = QSizeF(m_node.picture.size()).scaled(frame.size(), Qt::KeepAspectRatio);
        m_surface.image(boxAround(frame.center(), size), m_node.picture);
    }

    QColor nameColour() const { return m_absent ? m_theme.faintText : m_theme.text; }
    QColor noteColour() const {
        return colourOf(m_node.status, m_theme,
                        m_node.status == GraphStatus::Plain ? m_theme.warning : m_theme.faintText);
    }
    QColor waysInColour() const { return colourOf(m_node.waysInStatus, m_theme, m_theme.mutedText); }

    void drawWordsInColumn(const QRectF& room) {
        double y = room.top() + kNodePadding;
        const auto line = [&](TextRole role, const QColor& colour, const QString& text) {
            const double height = styleOf(role).lineHeight;
            if (role != TextRole::Name && text.isEmpty())
                return;
            m_surface.text({room.center().x(), y + height / 2}, Anchor::Middle, role, colour, text);
            y += height;
        };
        for (const QString& text : m_node.title)
            line(TextRole::Name, m_node.name.empty() ? m_theme.faintText : nameColour(), text);
        line(TextRole::Caption, m_theme.mutedText, m_node.caption);
        line(TextRole::Caption, waysInColour(), m_node.waysIn);
        line(TextRole::Badge, noteColour(), m_node.note);
    }

    /// The name keeps to the left, and the smaller words to the right, so that no font makes them meet.
    void drawWordsInLine(const QRectF& room) {
        const TextRole role = m_node.isBox ? TextRole::Name : TextRole::CompactName;
        const auto word = [&](QPointF at, Anchor anchor, TextRole its, const QColor& colour,
                              const QString& text) {
            m_surface.text(at, anchor, its, m_solid ? m_theme.textOnState : colour, text);
        };
        const bool isAlone = !m_node.isBox && m_node.waysIn.isEmpty() && m_node.note.isEmpty();
        QPointF at(isAlone ? room.center().x() : room.left() + kCompactPadding,
                   room.top() + kCompactHeight / 2);
        for (const QString& line : m_node.title) {
            word(at, isAlone ? Anchor::Middle : Anchor::Left, role, nameColour(), line);
            at.ry() += styleOf(role).lineHeight;
        }
        double right = room.right() - kCompactPadding;
        if (!m_node.note.isEmpty()) {
            word({right, room.center().y()}, Anchor::Right, TextRole::Badge, noteColour(), m_node.note);
            right -= m_surface.fonts().width(TextRole::Badge, m_node.note) + kWordGap;
        }
        if (!m_node.waysIn.isEmpty())
            word({right, room.center().y()}, Anchor::Right, TextRole::Caption, waysInColour(), m_node.waysIn);
    }

    void drawHandle() {
        const double radius = m_handle.height() / 2;
        if (m_node.folded) {
            m_surface.box(m_handle, radius, m_look.hovered ? m_theme.controlHover : m_theme.control,
                          {m_colour});
            m_surface.text(m_handle.center(), Anchor::Middle, TextRole::Caption, m_theme.text,
                           QString::fromStdString(moreText(m_node.descendants)));
            return;
        }
        const QColor colour = m_look.hovered ? m_theme.text : m_theme.edge;
        m_surface.box(grown(m_handle, -0.5), radius - 0.5, m_theme.canvas, {colour});
        m_surface.box(boxAround(m_handle.center(), {6, 1.4}), 0, colour);
    }

    void drawMarks() {
        if (!m_handle.isNull() &&
            (m_node.folded || (m_look.showsHandle && m_surface.shows(TextRole::Caption))))
            drawHandle();
        if (m_node.finding != Severity::Off)
            drawFindingMark(m_surface, m_node.finding, m_theme, m_box.topRight() + QPointF(-3, 0));
        if (m_look.hasBreakpoint)
            drawBreakpointMark(m_surface, m_theme, m_box.bottomLeft() + QPointF(1, -2));
        if (m_look.instances > 0) {
            const QString count = QString::number(m_look.instances);
            const double height = m_node.compact || m_node.isInner() ? 14 : 18;
            const double width =
                std::max(height, m_surface.fonts().width(TextRole::Badge, count) + height / 2);
            const QRectF badge(m_box.left() - 7, m_box.top() - 9, width, height);
            m_surface.box(badge, height / 2, m_colour, {m_theme.canvas, 1.5});
            m_surface.text(badge.center(), Anchor::Middle, TextRole::Badge, m_theme.textOnState, count);
        }
    }

    Surface& m_surface;
    const SceneNode& m_node;
    const QRectF& m_box;
    const QRectF& m_handle;
    const NodeLook& m_look;
    const Theme& m_theme;
    QColor m_colour;
    bool m_absent;
    /// It is filled with its colour: among many small nodes a thicker border is not enough for the current
    /// one.
    bool m_solid;
};

} // namespace

void drawNode(Surface& surface, const SceneNode& node, const NodePlace& place, const NodeLook& look,
              const Theme& theme) {
    NodeDrawer(surface, node, place, look, theme).draw();
}

QSizeF nameTagSize(const DiagramFonts& fonts, const SceneNode& node) {
    return {fonts.width(TextRole::Name, node.title.value(0)) + 2 * kCompactPadding, kCompactHeight};
}

void drawNameTag(Surface& surface, const SceneNode& node, const Theme& theme) {
    const QRectF box = boxAround({}, nameTagSize(surface.fonts(), node));
    const QColor colour = theme.stateColour(node.colour);
    surface.box(grown(box, 5), 12, translucent(colour, 0.35));
    surface.box(box, 7, colour, {theme.emphasis, 2});
    surface.text({}, Anchor::Middle, TextRole::Name, theme.textOnState, node.title.value(0));
}

} // namespace inspector
