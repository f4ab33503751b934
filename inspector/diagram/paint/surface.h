// The few strokes that a diagram is made of, so that one drawing serves both QPainter and SVG.
#pragma once

#include <QColor>
#include <QFont>
#include <QPainterPath>

#include <vector>

class QImage;
class QPainter;

namespace inspector {

enum class Type : uint8_t { Title, Name, Label, Caption, Badge };
struct TypeStyle {
    int pixels;
    bool bold;
    double lineHeight;
};
constexpr TypeStyle styleOf(Type type) {
    constexpr TypeStyle kStyles[] = {
        {20, true, 28}, {14, true, 18}, {12, false, 15}, {11, false, 14}, {11, true, 14}};
    return kStyles[static_cast<int>(type)];
}

/// The application's font in each Type. Unhinted, so that text keeps its width at any zoom.
class Lettering {
public:
    Lettering();
    const QFont& font(Type type) const { return m_fonts[static_cast<int>(type)]; }
    double width(Type type, const QString& text) const;
    QString elided(Type type, const QString& text, double room) const;

private:
    std::vector<QFont> m_fonts;
};

/// A picture lies this far inside its node's border.
constexpr double kPictureInset = 7;
/// Above and below a node's text.
constexpr double kNodePadding = 6;
/// Left and right of an edge's label.
constexpr double kLabelPadding = 3;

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
    virtual void text(QPointF at, Anchor anchor, Type type, const QColor& colour, const QString& line) = 0;
    virtual void image(const QRectF& box, const QImage& image) = 0;
    /// False where the text would be too small to read.
    virtual bool shows(Type) const { return true; }

    void box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke = {});
    const Lettering& lettering() const { return m_lettering; }

protected:
    static double baselineOf(double middle, Type type) { return middle + styleOf(type).pixels * 0.36; }

private:
    Lettering m_lettering;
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
    void text(QPointF at, Anchor anchor, Type type, const QColor& colour, const QString& line) override;
    void image(const QRectF& box, const QImage& image) override;
    bool shows(Type type) const override;

private:
    QPainter& m_painter;
    double m_zoom;
    double m_smallestText;
};

} // namespace inspector
