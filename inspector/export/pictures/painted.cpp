// The formats that QPainter makes: PNG and PDF.
#include "export/pictures/diagram_page.h"

#include <QBuffer>
#include <QGlyphRun>
#include <QPainter>
#include <QPdfWriter>
#include <QTextLayout>

#include <cmath>

namespace inspector {
namespace {

constexpr int kPixelsPerInch = 96;

/// QPdfWriter leaves a blank for a glyph of a colour font, such as an emoji, so those are added as images.
class PdfSurface : public PainterSurface {
public:
    using PainterSurface::PainterSurface;

    void text(QPointF at, Anchor anchor, TextRole role, const QColor& colour, const QString& line) override {
        PainterSurface::text(at, anchor, role, colour, line);
        QTextLayout layout(line, fonts().font(role));
        layout.beginLayout();
        const QTextLine only = layout.createLine();
        layout.endLayout();
        if (!only.isValid())
            return;
        const QPointF origin(at.x() - only.horizontalAdvance() * static_cast<int>(anchor) / 2,
                             baselineOf(at.y(), role) - only.ascent());
        for (const QGlyphRun& run : layout.glyphRuns()) {
            if (isColourFont(run.rawFont()))
                addAsImage(run, origin);
        }
    }

private:
    bool isColourFont(const QRawFont& font) {
        const auto [known, isNew] = m_colourFonts.try_emplace(font.familyName());
        for (const char* table : {"CBLC", "COLR", "sbix"})
            known->second = known->second || (isNew && !font.fontTable(table).isEmpty());
        return known->second;
    }

    void addAsImage(const QGlyphRun& run, QPointF origin) {
        constexpr int kSharpness = 6;
        const QRect box = run.boundingRect().toAlignedRect().adjusted(-2, -2, 2, 2);
        QImage glyphs(box.size() * kSharpness, QImage::Format_ARGB32_Premultiplied);
        glyphs.fill(Qt::transparent);
        QPainter painter(&glyphs);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.scale(kSharpness, kSharpness);
        painter.drawGlyphRun(-box.topLeft(), run);
        painter.end();
        image(QRectF(box).translated(origin), glyphs);
    }

    std::map<QString, bool> m_colourFonts;
};

template <class SurfaceType>
void paintPage(QPainter& painter, const DiagramPage& page, const Theme& theme, double scale) {
    painter.scale(scale, scale);
    SurfaceType surface(painter);
    drawPage(surface, page, theme);
}

} // namespace

std::optional<Error> writePng(const ExportContext& context) {
    // QPainter reaches no further, and Qt's own reader refuses an image of over 256 MB.
    constexpr double kLongestSide = 32'000;
    constexpr double kMostPixels = 60e6;
    const Result<DiagramPage> page = makePage(context);
    if (!page)
        return Error{page.error()};
    const QSizeF size = page->size;
    const double scale =
        std::min({context.options.scale, kLongestSide / std::max(size.width(), size.height()),
                  std::sqrt(kMostPixels / (size.width() * size.height()))});
    if (scale < context.options.scale) {
        context.observer.note("The image would be too large, so its scale is " +
                              QString::number(scale, 'g', 2).toStdString() + ". SVG has no such limit.");
    }
    QImage image((size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull())
        return Error{"there is not enough memory for the image; choose a smaller scale"};
    image.fill(themeOf(context).canvas);
    {
        QPainter painter(&image);
        paintPage<PainterSurface>(painter, *page, themeOf(context), scale);
    }
    if (std::optional<Error> cancelled = context.report(0.9))
        return cancelled;
    // Documents then show it at the diagram's own size, only sharper.
    image.setDotsPerMeterX(qRound(kPixelsPerInch * scale / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    QBuffer png;
    if (!image.save(&png, "PNG"))
        return Error{"the image could not be encoded as PNG"};
    return context.write(png.data().toStdString());
}

std::optional<Error> writePdf(const ExportContext& context) {
    // Readers refuse a page of over 200 inches.
    constexpr double kLongestSide = 199 * kPixelsPerInch;
    const Result<DiagramPage> page = makePage(context);
    if (!page)
        return Error{page.error()};
    const double scale = std::min(1.0, kLongestSide / std::max(page->size.width(), page->size.height()));
    const QSizeF points = QSizeF(page->size) * scale * 72 / kPixelsPerInch;
    QBuffer pdf;
    pdf.open(QIODevice::WriteOnly);
    QPdfWriter writer(&pdf);
    writer.setTitle(page->title);
    writer.setCreator(QStringLiteral("StateScope"));
    writer.setResolution(kPixelsPerInch);
    writer.setPageSize(QPageSize(points.toSize(), QString(), QPageSize::ExactMatch));
    writer.setPageMargins({0, 0, 0, 0});
    QPainter painter;
    if (!painter.begin(&writer))
        return Error{"the PDF document could not be made"};
    painter.setRenderHint(QPainter::LosslessImageRendering);
    // The paper is a whole number of points, and so a little larger than what is drawn.
    painter.fillRect(-2, -2, writer.width() + 4, writer.height() + 4, themeOf(context).canvas);
    paintPage<PdfSurface>(painter, *page, themeOf(context), scale);
    painter.end();
    return context.write(pdf.data().toStdString());
}

} // namespace inspector
