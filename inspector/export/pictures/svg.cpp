#include "export/pictures/svg.h"

#include "export/pictures/diagram_page.h"

#include <QFontInfo>
#include <QXmlStreamWriter>

#include <cmath>

namespace inspector {
namespace {

QString numberText(double value) {
    // Adding 0 turns -0 into 0.
    return QString::number(std::round(value * 100) / 100 + 0.0, 'g', 12);
}

QString pairText(double x, double y) {
    return numberText(x) + ' ' + numberText(y);
}

QString pathText(const QPainterPath& path) {
    QString text;
    const int count = path.elementCount();
    for (int i = 0; i < count; ++i) {
        const QPainterPath::Element element = path.elementAt(i);
        text += QLatin1Char("MLC "[element.type]) + pairText(element.x, element.y);
    }
    const bool closed = count > 2 && QPointF(path.elementAt(0)) == QPointF(path.elementAt(count - 1));
    return closed ? text + 'Z' : text;
}

/// QSvgGenerator would cut a name into a piece for each script and font, and place the pieces by this
/// machine's fonts; here a line stays one text, centred by whatever font the viewer has.
class SvgSurface : public Surface {
public:
    /// Adds to the open `svg` element the attributes that its contents rely on.
    SvgSurface(QXmlStreamWriter& xml, const QRectF& viewBox, ColourText colourText = {})
        : m_xml(xml), m_colourText(std::move(colourText)) {
        writeNumber("width", qRound(viewBox.width()));
        writeNumber("height", qRound(viewBox.height()));
        m_xml.writeAttribute("viewBox", pairText(viewBox.x(), viewBox.y()) + ' ' +
                                            pairText(viewBox.width(), viewBox.height()));
        // After the font that the text was measured in come some that are no wider.
        const QString family = QFontInfo(fonts().font(TextRole::Name)).family().remove('\'');
        m_xml.writeAttribute("font-family", '\'' + family + "', 'Segoe UI', Helvetica, Arial, sans-serif");
        m_xml.writeAttribute("stroke-linecap", "round");
        m_xml.writeAttribute("stroke-linejoin", "round");
    }

    void begin(const Group& group) override {
        m_xml.writeStartElement("g");
        m_xml.writeAttribute("class", group.role);
        for (const auto& [name, number] : group.numbers)
            writeNumber(QLatin1String("data-") + name, number);
        if (group.opacity < 1)
            writeNumber("opacity", group.opacity);
        const QString scaling = group.scale == 1 ? QString() : " scale(" + numberText(group.scale) + ')';
        if (!group.offset.isNull() || !scaling.isEmpty())
            m_xml.writeAttribute("transform",
                                 "translate(" + pairText(group.offset.x(), group.offset.y()) + ')' + scaling);
        if (!group.title.isEmpty())
            m_xml.writeTextElement("title", group.title);
    }

    bool hasTitles() const override { return true; }
    void end() override { m_xml.writeEndElement(); }

    void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) override {
        m_xml.writeEmptyElement("path");
        m_xml.writeAttribute("d", pathText(path));
        writePaint("fill", fill);
        if (!stroke.colour.isValid())
            return;
        writePaint("stroke", stroke.colour);
        writeNumber("stroke-width", stroke.width);
        if (stroke.dash != Dash::Solid) {
            const QList<double> lengths = dashLengths(stroke.dash, stroke.width);
            m_xml.writeAttribute("stroke-dasharray", pairText(lengths[0], lengths[1]));
        }
    }

    void text(QPointF at, Anchor anchor, TextRole role, const QColor& colour, const QString& line) override {
        m_xml.writeStartElement("text");
        writeNumber("x", at.x());
        writeNumber("y", baselineOf(at.y(), role));
        if (anchor != Anchor::Left)
            m_xml.writeAttribute("text-anchor", anchor == Anchor::Middle ? "middle" : "end");
        writeNumber("font-size", styleOf(role).pixels);
        if (styleOf(role).bold)
            m_xml.writeAttribute("font-weight", "bold");
        writePaint("fill", colour);
        if (line != line.simplified())
            m_xml.writeAttribute("xml:space", "preserve");
        m_xml.writeCharacters(line);
        m_xml.writeEndElement();
    }

    void image(const QRectF& box, const QImage& image) override {
        m_xml.writeEmptyElement("image");
        writeNumber("x", box.x());
        writeNumber("y", box.y());
        writeNumber("width", box.width());
        writeNumber("height", box.height());
        m_xml.writeAttribute("xlink:href", dataUrlOf(image));
    }

private:
    void writeNumber(const QString& name, double value) { m_xml.writeAttribute(name, numberText(value)); }

    void writePaint(const QString& name, const QColor& colour) {
        if (!colour.isValid()) {
            m_xml.writeAttribute(name, "none");
            return;
        }
        m_xml.writeAttribute(name, m_colourText ? m_colourText(colour) : colour.name());
        if (colour.alpha() < 255)
            writeNumber(name + "-opacity", colour.alphaF());
    }

    QXmlStreamWriter& m_xml;
    ColourText m_colourText;
};

} // namespace

std::string svgElement(const char* role, const QRectF& viewBox, const ColourText& colourText,
                       const std::function<void(Surface&)>& draw) {
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.writeStartElement("svg");
    xml.writeAttribute("class", role);
    SvgSurface surface(xml, viewBox, colourText);
    draw(surface);
    xml.writeEndElement();
    return bytes.toStdString();
}

std::optional<Error> writeSvg(const ExportContext& context) {
    const Result<DiagramPage> page = makePage(context);
    if (!page)
        return Error{page.error()};
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(1);
    xml.writeStartDocument();
    xml.writeStartElement("svg");
    xml.writeAttribute("xmlns", "http://www.w3.org/2000/svg");
    xml.writeAttribute("xmlns:xlink", "http://www.w3.org/1999/xlink");
    SvgSurface surface(xml, QRectF({}, page->size));
    xml.writeTextElement("title", page->title);
    drawPage(surface, *page, themeOf(context));
    xml.writeEndDocument();
    return context.write(bytes.toStdString());
}

} // namespace inspector
