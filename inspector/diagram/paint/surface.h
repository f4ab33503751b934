// The few strokes that a diagram is made of, so that one drawing serves both QPainter and SVG.
#pragma once

#include <QColor>
#include <QFont>
#include <QPainterPath>

#include <vector>

class QImage;
class QPainter;

namespace inspector {

enum class TextRole : uint8_t { Title, Name, Label, Caption, Badge, CompactName };
struct TextStyle {
    int pixels;
    bool bold;
    double lineHeight;
};
constexpr TextStyle styleOf(TextRole role) {
    constexpr TextStyle kStyles[] = {{20, true, 28},  {14, true, 18}, {12, false, 15},
                                     {11, false, 14}, {11, true, 14}, {14, false, 18}};
    return kStyles[static_cast<int>(role)];
}

/// The application's font in each TextRole. Unhinted, so that text keeps its width at any zoom.
class DiagramFonts {
public:
    DiagramFonts();
    const QFont& font(TextRole role) const { return m_fonts[static_cast<int>(role)]; }
    double width(TextRole role, const QString& text) const;
    QString elided(TextRole role, const QString& text, double room,
                   Qt::TextElideMode mode = Qt::ElideMiddle) const;

private:
    std::vector<QFont> m_fonts;
    /// QFont::key() of the application's font.
    QString m_key;
};

/// A picture lies this far inside its node's border.
constexpr double kPictureInset = 7;
/// Above and below a node's text.
constexpr double kNodePadding = 6;
/// Left and right of an edge's label.
constexpr double kLabelPadding = 3;
/// Left and right of a compact node's words, and between them.
constexpr double kCompactPadding = 9;
constexpr double kWordGap = 6;
/// Of a compact node's words.
constexpr double compactHeight(qsizetype lines) {
    return 6 + static_cast<double>(lines) * styleOf(TextRole::CompactName).lineHeight;
}
constexpr double kCompactHeight = compactHeight(1);

enum class Dash : uint8_t { Solid, Dashed, Dotted };
/// The lengths of a dash and its gap, for round caps.
QList<double> dashLengths(Dash dash, double width);

struct Stroke {
    /// With an invalid colour there is no stroke.
    QColor colour;
    double width = 1;
    Dash dash = Dash::Solid;
};

/// Strokes that belong together.
struct Group {
    /// For those who read or script an SVG: "node", "edge", "label".
    const char* role = "";
    double opacity = 1;
    QPointF offset;
    /// Further attributes for an SVG, such as the index of a node.
    std::vector<std::pair<const char*, uint32_t>> numbers;
    /// An SVG's tooltip.
    QString title;
    /// Applied after `offset`.
    double scale = 1;
};

class Surface {
public:
    enum class Anchor : uint8_t { Left, Middle, Right };
    virtual ~Surface() = default;

    virtual void begin(const Group& group) = 0;
    virtual void end() = 0;
    /// With an invalid colour there is no fill.
    virtual void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke = {}) = 0;
    /// One line, with `at` on its vertical middle.
    virtual void text(QPointF at, Anchor anchor, TextRole role, const QColor& colour,
                      const QString& line) = 0;
    virtual void image(const QRectF& box, const QImage& image) = 0;
    /// Whether it has a use for Group::title.
    virtual bool hasTitles() const { return false; }
    /// False where the text would be too small to read.
    virtual bool shows(TextRole) const { return true; }

    void box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke = {});
    const DiagramFonts& fonts() const { return m_fonts; }

protected:
    static double baselineOf(double middle, TextRole role) { return middle + styleOf(role).pixels * 0.36; }

private:
    DiagramFonts m_fonts;
};

/// Restores the painter's state when it goes.
class PainterSurface : public Surface {
public:
    /// Text under `smallestText` device pixels is left out.
    explicit PainterSurface(QPainter& painter, double smallestText = 0);
    ~PainterSurface() override;

    void begin(const Group& group) override;
    void end() override;
    void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) override;
    void text(QPointF at, Anchor anchor, TextRole role, const QColor& colour, const QString& line) override;
    void image(const QRectF& box, const QImage& image) override;
    bool shows(TextRole role) const override { return styleOf(role).pixels * m_zoom >= m_smallestText; }

private:
    QPainter& m_painter;
    /// Device pixels for each of the diagram's, in the open group and in those around it.
    double m_zoom;
    std::vector<double> m_outerZooms;
    double m_smallestText;
};

} // namespace inspector
