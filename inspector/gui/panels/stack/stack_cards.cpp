#include "gui/panels/stack/stack_cards.h"

#include <QPainter>
#include <QPainterPath>

namespace inspector {
namespace {

constexpr int kPadding = 9;
constexpr int kRadius = 7;

int lineHeight(const QFont& font) {
    return QFontMetrics(font).height() + 5;
}

void paintChips(QPainter& painter, const std::vector<Chip>& chips, const QRect& row, const QFont& font,
                const Theme& theme) {
    constexpr int kGap = 3;
    constexpr int kInset = 4;
    QFont small = scaledFont(font, 0.84);
    double textWidth = 0;
    for (const Chip& chip : chips)
        textWidth += QFontMetricsF(small).horizontalAdvance(displayText(chip.text));
    const double room = row.width() - static_cast<double>(chips.size()) * (kGap + 2 * kInset);
    if (textWidth > room)
        small = scaledFont(small, std::max(room / textWidth * 0.97, 0.6));
    painter.setFont(small);
    double x = row.left();
    for (const Chip& chip : chips) {
        const QRectF box(x, row.top() + 2,
                         QFontMetricsF(small).horizontalAdvance(displayText(chip.text)) + 2 * kInset,
                         row.height() - 3);
        const bool absent = chip.look == Chip::Look::Absent;
        painter.setPen(absent ? QPen(theme.controlHover) : Qt::NoPen);
        painter.setBrush(chip.look == Chip::Look::Stops   ? QBrush(theme.warningFill)
                         : chip.look == Chip::Look::Flows ? QBrush(theme.goodFill)
                         : absent                         ? QBrush()
                                                          : QBrush(theme.control));
        painter.drawRoundedRect(absent ? box.adjusted(0.5, 0.5, -0.5, -0.5) : box, 4, 4);
        painter.setPen(absent                          ? theme.faintText
                       : chip.look == Chip::Look::Zero ? theme.mutedText
                                                       : theme.text);
        painter.drawText(box, Qt::AlignCenter, displayText(chip.text));
        x = std::round(box.right()) + kGap;
    }
}

void paintBackground(QPainter& painter, const Card& card, const QRectF& box, const Theme& theme) {
    QPainterPath outline;
    outline.addRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), kRadius, kRadius);
    if (card.type == Card::Type::Request) {
        painter.strokePath(outline, QPen(theme.warning, 1, Qt::DashLine));
        return;
    }
    painter.fillPath(outline, card.topmost ? theme.stateFill(card.colour, false) : theme.card);
    if (!theme.isDark)
        painter.strokePath(outline, theme.border);
    painter.save();
    painter.setClipRect(QRectF(box.left(), box.top(), 5, box.height()), Qt::IntersectClip);
    painter.fillPath(outline, theme.stateColour(card.colour));
    painter.restore();
}

} // namespace

int heightOf(const Card& card, const QFont& font) {
    const int lines = 1 + !card.detail.empty() + !card.returns.empty() + !card.chips.empty();
    return lines * lineHeight(font) + 2 * kPadding - 2;
}

void paintCard(QPainter& painter, const Card& card, const QRectF& box, const QFont& font,
               const Theme& theme) {
    painter.setFont(font);
    if (card.type == Card::Type::Note) {
        painter.setPen(theme.mutedText);
        painter.drawText(box, Qt::AlignCenter, displayText(card.title));
        return;
    }
    paintBackground(painter, card, box, theme);
    QRect row(qRound(box.left()) + kPadding + 6, qRound(box.top()) + kPadding - 1,
              qRound(box.width()) - 2 * kPadding - 6, lineHeight(font));
    painter.setFont(scaledFont(font, 0.88));
    painter.setPen(card.type == Card::Type::Request ? theme.warning : theme.mutedText);
    painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, displayText(card.role));
    const int roleWidth = painter.fontMetrics().horizontalAdvance(displayText(card.role)) + 8;
    QFont bold = font;
    bold.setBold(true);
    painter.setFont(bold);
    paintText(painter, row.adjusted(0, 0, -roleWidth, 0), {nameSpan(card.title)}, theme);
    painter.setFont(scaledFont(font, 0.93));
    for (const StyledText& line : {StyledText{{card.detail, Tone::Dim}}, card.returns}) {
        if (line.empty())
            continue;
        row.translate(0, row.height());
        paintText(painter, row, line, theme);
    }
    paintChips(painter, card.chips, row.translated(0, row.height()).adjusted(0, 0, kPadding / 2, 0), font,
               theme);
}

} // namespace inspector
