// The formats that QPainter makes: PNG and PDF.
#include "diagram/formats/sheet.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

#include <cmath>

namespace inspector {
namespace {

constexpr int kPixelsPerInch = 96;

void paintSheet(QPainter& painter, const Sheet& sheet, const Theme& theme, double scale) {
    painter.scale(scale, scale);
    PainterSurface surface(painter);
    drawSheet(surface, sheet, theme);
}

} // namespace

std::optional<Error> writePng(const ExportJob& job) {
    // QPainter reaches no further, and Qt's own reader refuses an image of over 256 MB.
    constexpr double kLongestSide = 32'000;
    constexpr double kMostPixels = 60e6;
    const Result<Sheet> sheet = makeSheet(job);
    if (!sheet)
        return Error{sheet.error()};
    const QSizeF size = sheet->size;
    const double scale = std::min({job.options.scale, kLongestSide / std::max(size.width(), size.height()),
                                   std::sqrt(kMostPixels / (size.width() * size.height()))});
    if (scale < job.options.scale) {
        job.note("The image would be too large, so its scale is " +
                 QString::number(scale, 'g', 2).toStdString() + ". SVG has no such limit.");
    }
    QImage image((size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull())
        return Error{"there is not enough memory for the image; choose a smaller scale"};
    image.fill(themeOf(job).canvas);
    {
        QPainter painter(&image);
        paintSheet(painter, *sheet, themeOf(job), scale);
    }
    if (std::optional<Error> cancelled = job.report(0.9))
        return cancelled;
    // Documents then show it at the diagram's own size, only sharper.
    image.setDotsPerMeterX(qRound(kPixelsPerInch * scale / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    QBuffer png;
    if (!image.save(&png, "PNG"))
        return Error{"the image could not be encoded as PNG"};
    return job.write(png.data());
}

std::optional<Error> writePdf(const ExportJob& job) {
    // Readers refuse a page of over 200 inches.
    constexpr double kLongestSide = 199 * kPixelsPerInch;
    const Result<Sheet> sheet = makeSheet(job);
    if (!sheet)
        return Error{sheet.error()};
    const double scale = std::min(1.0, kLongestSide / std::max(sheet->size.width(), sheet->size.height()));
    const QSizeF points = QSizeF(sheet->size) * scale * 72 / kPixelsPerInch;
    QBuffer pdf;
    pdf.open(QIODevice::WriteOnly);
    QPdfWriter writer(&pdf);
    writer.setTitle(sheet->title);
    writer.setCreator(QStringLiteral("StateScope"));
    writer.setResolution(kPixelsPerInch);
    writer.setPageSize(QPageSize(points.toSize(), QString(), QPageSize::ExactMatch));
    writer.setPageMargins({0, 0, 0, 0});
    QPainter painter;
    if (!painter.begin(&writer))
        return Error{"the PDF document could not be made"};
    painter.setRenderHint(QPainter::LosslessImageRendering);
    // The page is a whole number of points, and so a little larger than the sheet.
    painter.fillRect(-2, -2, writer.width() + 4, writer.height() + 4, themeOf(job).canvas);
    paintSheet(painter, *sheet, themeOf(job), scale);
    painter.end();
    return job.write(pdf.data());
}

} // namespace inspector
