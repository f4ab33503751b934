// Draws into SVG elements. QSvgGenerator would cut a name into a piece for each script and font, and place
// the pieces by this machine's fonts; here a line stays one text, centred by whatever font the viewer has.
#pragma once

#include "diagram/paint/surface.h"

#include <QXmlStreamWriter>

#include <functional>

namespace inspector {

class SvgSurface : public Surface {
public:
    /// `paintOf` words an opaque colour; by default as "#rrggbb".
    explicit SvgSurface(QXmlStreamWriter& xml, std::function<QString(const QColor&)> paintOf = {});

    /// Writes those of the open `svg` element that what follows relies on.
    void writeRootAttributes(const QRectF& viewBox);

    void begin(const Group& group) override;
    void end() override;
    void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) override;
    void text(QPointF at, Anchor anchor, TextRole role, const QColor& colour, const QString& line) override;
    void image(const QRectF& box, const QImage& image) override;

private:
    void writeNumber(const QString& name, double value);
    void writePaint(const QString& name, const QColor& colour);

    QXmlStreamWriter& m_xml;
    std::function<QString(const QColor&)> m_paintOf;
};

} // namespace inspector
