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

int paddingOf(const Card& card) {
    return card.type == Card::Type::Inner || card.type == Card::Type::Outer ? kPadding / 2 : kPadding;
}

/// Together they would be too long for the title's line.
bool hasDetailApart(const Card& card) {
    constexpr size_t kLongestTitle = 26;
    return !card.visitDetail.empty() && card.title.size() > kLongestTitle;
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
    if (card.type != Card::Type::Layer) {
        painter.strokePath(outline, theme.controlHover);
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

/// The title has the first claim on the row, then the role, then the qualifier. Returns whether the role
/// fitted.
bool paintTitle(QPainter& painter, const Card& card, const QRect& row, const QFont& font,
                const Theme& theme) {
    constexpr int kGap = 8;
    constexpr double kSmallest = 0.78;
    QFont titleFont = font;
    titleFont.setBold(card.type != Card::Type::Outer);
    const size_t apart = hasDetailApart(card) ? withDetail({}, card.visitDetail).size() : 0;
    const QString title = displayName(card.title.substr(0, card.title.size() - apart));
    const int width = QFontMetrics(titleFont).horizontalAdvance(title);
    painter.setFont(width <= row.width()
                        ? titleFont
                        : scaledFont(titleFont, std::max(0.97 * row.width() / width, kSmallest)));
    painter.setPen(theme.text);
    painter.drawText(row, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(title, Qt::ElideMiddle, row.width() + 1));

    painter.setFont(scaledFont(font, 0.88));
    const QRect rest = row.adjusted(width + kGap, 0, 0, 0);
    const int spare = rest.width() - painter.fontMetrics().horizontalAdvance(displayText(card.role));
    if (spare < 0)
        return false;
    painter.setPen(card.type == Card::Type::Request ? theme.warning : theme.mutedText);
    painter.drawText(rest, Qt::AlignRight | Qt::AlignVCenter, displayText(card.role));
    if (painter.fontMetrics().horizontalAdvance(displayText(card.qualifier)) + 2 * kGap <= spare)
        painter.drawText(rest, Qt::AlignVCenter, displayText(card.qualifier));
    return true;
}

} // namespace

int indentOf(const Card& card) {
    return card.type == Card::Type::Inner ? 2 * kPadding : 0;
}

int heightOf(const Card& card, const QFont& font) {
    const int lines =
        1 + hasDetailApart(card) + !card.detail.empty() + !card.returns.empty() + !card.chips.empty();
    return lines * lineHeight(font) + 2 * paddingOf(card) - 2;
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
    QRect row(qRound(box.left()) + kPadding + 6, qRound(box.top()) + paddingOf(card) - 1,
              qRound(box.width()) - 2 * kPadding - 6, lineHeight(font));
    const bool hasRole = paintTitle(painter, card, row, font, theme);
    const StyledText detail{{hasRole ? card.detail : card.role + " · " + card.detail, Tone::Dim}};
    painter.setFont(scaledFont(font, 0.93));
    const StyledText apart = hasDetailApart(card) ? StyledText{nameSpan(card.visitDetail)} : StyledText();
    for (const StyledText& line : {apart, card.detail.empty() ? StyledText() : detail, card.returns}) {
        if (line.empty())
            continue;
        row.translate(0, row.height());
        paintText(painter, row, line, theme);
    }
    paintChips(painter, card.chips, row.translated(0, row.height()).adjusted(0, 0, kPadding / 2, 0), font,
               theme);
}

} // namespace inspector
