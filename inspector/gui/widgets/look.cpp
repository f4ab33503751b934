#include "gui/widgets/look.h"

#include "diagram/paint/painter.h"
#include "diagram/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>

namespace inspector {
namespace {

constexpr int kIconSize = 16;

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.control, theme.window);
    const std::pair<QPalette::ColorRole, QColor> roles[] = {
        {QPalette::Base, theme.window},         {QPalette::AlternateBase, theme.header},
        {QPalette::WindowText, theme.text},     {QPalette::Text, theme.text},
        {QPalette::ButtonText, theme.text},     {QPalette::PlaceholderText, theme.mutedText},
        {QPalette::Highlight, theme.selection}, {QPalette::HighlightedText, theme.text},
        {QPalette::ToolTipBase, theme.card},    {QPalette::ToolTipText, theme.text},
        {QPalette::Link, theme.link},           {QPalette::LinkVisited, theme.link},
        {QPalette::BrightText, theme.warning},
    };
    for (const auto& [role, colour] : roles)
        palette.setColor(role, colour);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, theme.faintText);
    return palette;
}

QString styleSheetOf(const Theme& theme) {
    QFile file(":/statescope/window.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::pair<const char*, QColor> colours[] = {
        {"window", theme.window},
        {"canvas", theme.canvas},
        {"header", theme.header},
        {"card", theme.card},
        {"control", theme.control},
        {"controlHover", theme.controlHover},
        {"disabled", mixed(theme.window, theme.control, 0.45)},
        {"border", theme.border},
        {"selection", theme.selection},
        {"text", theme.text},
        {"mutedText", theme.mutedText},
        {"faintText", theme.faintText},
        {"link", theme.link},
        {"warning", theme.warning},
        {"error", theme.error},
        {"goodFill", theme.goodFill},
        {"warningFill", theme.warningFill},
        {"errorFill", theme.errorFill},
        {"primary", theme.primary},
        {"primaryHover", theme.primary.lighter(115)},
    };
    for (const auto& [name, colour] : colours)
        sheet.replace(QString("${%1}").arg(name), colour.name());
    return sheet;
}

/// `paint` draws on a square of kIconSize, once for each of the scales.
template <class Paint>
QIcon paintedIcon(Paint paint, std::initializer_list<int> scales = {1, 2, 3}) {
    QIcon icon;
    for (const int scale : scales) {
        QPixmap pixmap(kIconSize * scale, kIconSize * scale);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.scale(scale, scale);
        paint(painter);
        painter.end();
        icon.addPixmap(pixmap);
    }
    return icon;
}

} // namespace

void applyTheme(const Theme& theme) {
    // The one style that follows a palette on every platform.
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteOf(theme));
    qApp->setStyleSheet(styleSheetOf(theme));
}

QIcon applicationIcon() {
    const auto paint = [](QPainter& painter) {
        const auto fill = [&painter](const QRectF& box, double radius, QRgb colour) {
            painter.setBrush(QColor(colour));
            painter.drawRoundedRect(box, radius, radius);
        };
        painter.scale(kIconSize / 64.0, kIconSize / 64.0);
        painter.setPen(Qt::NoPen);
        fill({2, 2, 60, 60}, 14, 0x1c1f26);
        fill({10, 42, 38, 11}, 4, 0x4cc38a);
        fill({10, 28, 30, 11}, 4, 0xf0b44c);
        fill({10, 14, 22, 11}, 4, 0xb48cf2);
        QPainterPath arrow({53, 40});
        arrow.cubicTo({56, 26}, {51, 19.5}, {42, 19.5});
        painter.setBrush(QColor(0xe6e9ef));
        painter.strokePath(arrow, QPen(painter.brush(), 3.5, Qt::SolidLine, Qt::RoundCap));
        painter.drawPolygon(QPolygonF({{35, 19.5}, {44, 13.5}, {44, 25.5}}));
    };
    return paintedIcon(paint, {1, 2, 4, 8, 16});
}

QIcon glyphIcon(Glyph glyph, const QColor& colour) {
    return paintedIcon([&](QPainter& painter) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        switch (glyph) {
        case Glyph::Play:
            painter.drawPolygon(QPolygonF({{4, 3}, {13, 8}, {4, 13}}));
            break;
        case Glyph::Pause:
            painter.drawRect(4, 3, 3, 10);
            painter.drawRect(9, 3, 3, 10);
            break;
        case Glyph::Restart:
            painter.drawPolygon(QPolygonF({{13.5, 2.5}, {13.5, 7.5}, {8.5, 7.5}}));
            painter.setPen(QPen(colour, 1.5));
            painter.drawArc(QRectF(3.5, 3.5, 9.5, 9.5), 35 * 16, 295 * 16);
            break;
        }
    });
}

QIcon arrowIcon() {
    return paintedIcon([](QPainter& painter) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(QRect(6, 4, 8, 8), QImage(":/statescope/arrow-down.png"));
    });
}

QIcon severityIcon(Severity severity, const Theme& theme) {
    return paintedIcon([&](QPainter& painter) {
        paintFindingMark(painter, severity, theme, QPointF(kIconSize, kIconSize) / 2);
    });
}

} // namespace inspector
