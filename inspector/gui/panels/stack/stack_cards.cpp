// The stack at the cursor in words.
#include "gui/panels/stack/stack_cards.h"

#include "diagram/theme.h"
#include "gui/panels/view_model.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QPainter>
#include <QPainterPath>

namespace inspector {
namespace {

constexpr int kPadding = 9;
constexpr int kRadius = 7;

Chip chipOf(const LayerView& layer, Phase phase) {
    const PhaseView& view = layer.phases[static_cast<int>(phase)];
    const QString name = phaseName(phase);
    if (!view.reached)
        return {name + " –", Chip::Look::Absent};
    if (phase == Phase::Render)
        return {name + ' ' + QString::number(layer.drawOrder), Chip::Look::Flows};
    if (view.amount == 0)
        return {name + " 0", Chip::Look::Zero};
    // The animation step nearly always repeats the simulation step, and the row is short of room.
    const QString text = phase == Phase::Animate ? name : name + ' ' + amountText(phase, view.amount);
    return view.stops ? Chip{text + "→0", Chip::Look::Stops} : Chip{text, Chip::Look::Flows};
}

QString whatItStops(const LayerView& layer) {
    const bool input = layer.phases[static_cast<int>(Phase::Input)].stops;
    const bool simulation = layer.phases[static_cast<int>(Phase::Simulate)].stops;
    if (input)
        return simulation ? " · stops input and sim" : " · consumes input";
    if (simulation)
        return " · sets sim time to 0";
    return layer.phases[static_cast<int>(Phase::Animate)].stops ? " · stops animation" : "";
}

QString stayText(const History& history, Index visit, const When& cursor) {
    const When begin = beginOf(history, visit);
    if (cursor.frame != kUnknown && cursor.frame == begin.frame &&
        (cursor.frame > 0 || cursor.timeNs == begin.timeNs))
        return "entered this frame";
    const std::optional<When> end = endOf(history, visit);
    const int64_t stay = std::min(cursor.timeNs, end ? end->timeNs : cursor.timeNs) - begin.timeNs;
    return stay <= 0 ? "just entered" : lineOf(formatDuration(stay, history.clock));
}

Runs returnsRuns(const History& history, Index machine, int32_t id, Index activeState) {
    Runs runs{{"returns ", Tone::Dim}, {QString::number(id)}};
    for (const DeclaredId& declared : history.machine(machine).ids) {
        if (declared.id != id)
            continue;
        if (declared.state == kNone)
            return runs << Run{" · no change", Tone::Dim};
        return runs << Run{declared.state == activeState ? " · its own ID"
                                                         : " · " + stateRun(history, declared.state).text,
                           Tone::Dim};
    }
    return history.machine(machine).ids.empty() ? runs : runs << Run{" · never declared", Tone::Error};
}

Card requestCard(const History& history, Index index, const When& cursor) {
    const Request& request = history.request(index);
    Card card{
        .type = Card::Type::Request, .item = index, .title = lineOf(requestText(request)), .role = "pending"};
    const int64_t frames = cursor.frame - request.at.frame;
    QString detail = request.at.frame == kUnknown ? "asked at " + whenText(request.at, history.clock)
                     : frames <= 0                ? "asked this frame"
                                                  : "asked " + lineOf(countOf(frames, "frame")) + " ago";
    if (!history.context(request.context).file.empty())
        detail += " · " + lineOf(shortLocation(history.context(request.context)));
    card.detail = {{detail, Tone::Dim}};
    return card;
}

Card noteCard(const QString& text) {
    return {.type = Card::Type::Note, .title = text};
}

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
        textWidth += QFontMetricsF(small).horizontalAdvance(chip.text);
    const double room = row.width() - static_cast<double>(chips.size()) * (kGap + 2 * kInset);
    if (textWidth > room)
        small = scaledFont(small, std::max(room / textWidth * 0.97, 0.6));
    painter.setFont(small);
    double x = row.left();
    for (const Chip& chip : chips) {
        const QRectF box(x, row.top() + 2, QFontMetricsF(small).horizontalAdvance(chip.text) + 2 * kInset,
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
        painter.drawText(box, Qt::AlignCenter, chip.text);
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

std::vector<Card> cardsAt(const ViewModel& model) {
    const History& history = *model.history();
    const Index instance = model.instance();
    if (instance == kNone)
        return {noteCard(history.machines().empty() ? "No machine yet" : "This run has no instance of it")};
    const When cursor = model.cursor();
    const std::vector<Index> visits = visitsOf(history, model.cursorTop());
    const std::vector<LayerView> layers = layersOf(history, dispatchAt(history, instance, cursor));
    const std::optional<int32_t> returned = returnedIdAt(history, instance, cursor);
    const bool open = isOpenAt(history, instance, cursor);

    std::vector<Card> cards;
    for (size_t depth = visits.size(); depth-- > 0;) {
        const Visit& visit = history.visit(visits[depth]);
        Card card{.item = visits[depth], .state = visit.state, .colour = history.state(visit.state).colour};
        card.topmost = depth + 1 == visits.size();
        card.title = nameText(history.state(visit.state).name);
        card.role = card.topmost ? (returned ? "active" : "topmost")
                    : depth == 0 ? "obscured · base"
                                 : "obscured";
        card.detail = {
            {"visit " + lineOf(formatCount(visit.number)) + " · " + stayText(history, visits[depth], cursor),
             Tone::Dim}};
        if (returned && card.topmost)
            card.returns = returnsRuns(history, model.machine(), *returned, visit.state);
        if (depth < layers.size()) {
            card.detail.front().text += whatItStops(layers[depth]);
            for (int phase = 0; phase < kPhaseCount; ++phase)
                card.chips.push_back(chipOf(layers[depth], static_cast<Phase>(phase)));
        } else if (!history.instance(instance).dispatches.empty()) {
            // Keeps the card's height between a transition and the frame after it.
            card.chips = {{"no phases on record", Chip::Look::Absent}};
        }
        cards.push_back(std::move(card));
    }
    if (visits.empty())
        cards.push_back(noteCard(open ? "The stack is empty" : "Not open at this moment"));
    else if (!open)
        cards.push_back(noteCard("Closed: this was its last stack"));
    for (const Index request : pendingRequestsAt(history, instance, cursor))
        cards.push_back(requestCard(history, request, cursor));
    return cards;
}

QString toolTipOf(const Card& card, const ViewModel& model) {
    if (card.type == Card::Type::Note)
        return {};
    const History& history = *model.history();
    QStringList lines{"<b>" + htmlOf(card.title) + "</b>", htmlOf(plainText(card.detail))};
    if (card.type == Card::Type::Request) {
        const Index context = history.request(card.item).context;
        return toolTipOf(
            lines << htmlOf(context == kNone ? QString() : lineOf(history.context(context).reason)));
    }
    lines << htmlOf("Entered at " + whenText(beginOf(history, card.item), history.clock));
    const std::vector<Index> visits = visitsOf(history, model.cursorTop());
    const size_t depth = std::find(visits.begin(), visits.end(), card.item) - visits.begin();
    const std::vector<LayerView> layers =
        layersOf(history, dispatchAt(history, model.instance(), model.cursor()));
    for (int i = 0; i < kPhaseCount && depth < layers.size(); ++i) {
        const auto phase = static_cast<Phase>(i);
        const PhaseView& view = layers[depth].phases[i];
        const QString what = !view.reached ? "not called"
                             : phase == Phase::Render
                                 ? "number " + QString::number(layers[depth].drawOrder) + " in the draw order"
                                 : "received " + amountText(phase, view.amount) +
                                       (phase != Phase::Input ? " ms"
                                        : view.amount == 1    ? " event"
                                                              : " events");
        lines << htmlOf(lineOf(nameOf(phase)) + ": " + what +
                        (view.stops ? ", and passed nothing down" : ""));
    }
    return toolTipOf(lines);
}

int heightOf(const Card& card, const QFont& font) {
    const int lines = 1 + !card.detail.empty() + !card.returns.empty() + !card.chips.empty();
    return lines * lineHeight(font) + 2 * kPadding - 2;
}

void paintCard(QPainter& painter, const Card& card, const QRectF& box, const QFont& font,
               const Theme& theme) {
    painter.setFont(font);
    if (card.type == Card::Type::Note) {
        painter.setPen(theme.mutedText);
        painter.drawText(box, Qt::AlignCenter, card.title);
        return;
    }
    paintBackground(painter, card, box, theme);
    QRect row(qRound(box.left()) + kPadding + 6, qRound(box.top()) + kPadding - 1,
              qRound(box.width()) - 2 * kPadding - 6, lineHeight(font));
    painter.setFont(scaledFont(font, 0.88));
    painter.setPen(card.type == Card::Type::Request ? theme.warning : theme.mutedText);
    painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, card.role);
    const int roleWidth = painter.fontMetrics().horizontalAdvance(card.role) + 8;
    QFont bold = font;
    bold.setBold(true);
    painter.setFont(bold);
    paintRuns(painter, row.adjusted(0, 0, -roleWidth, 0), {{card.title}}, theme);
    painter.setFont(scaledFont(font, 0.93));
    for (const Runs& runs : {card.detail, card.returns}) {
        if (runs.empty())
            continue;
        row.translate(0, row.height());
        paintRuns(painter, row, runs, theme);
    }
    paintChips(painter, card.chips, row.translated(0, row.height()).adjusted(0, 0, kPadding / 2, 0), font,
               theme);
}

} // namespace inspector
