#include "gui/panels/stack/card_list.h"

#include "gui/panels/view_model.h"

#include <QContextMenuEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <utility>

namespace inspector {
namespace {

constexpr int kMargin = 9;
constexpr int kMoveMs = 200;
constexpr int kSlide = 40;

/// What makes a card the same one after the stack has changed.
std::pair<Card::Type, Index> identityOf(const Card& card) {
    return {card.type, card.item};
}

bool isMachine(const Card& card) {
    return card.type == Card::Type::Inner || card.type == Card::Type::Outer;
}

} // namespace

CardList::CardList(ViewModel& model, QWidget* parent) : QAbstractScrollArea(parent), m_model(model) {
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAccessibleName(tr("Stack"));
    m_move.setDuration(kMoveMs);
    m_move.setEasingCurve(QEasingCurve::OutCubic);
    m_move.setStartValue(0.0);
    m_move.setEndValue(1.0);
    const auto repaint = qOverload<>(&QWidget::update);
    connect(&m_move, &QVariantAnimation::valueChanged, viewport(), repaint);
    connect(&m_move, &QVariantAnimation::finished, viewport(), repaint);
    connect(&model, &ViewModel::themeChanged, viewport(), repaint);
    connect(&model, &ViewModel::selectionChanged, viewport(), repaint);
    connect(&model, &ViewModel::historyReplaced, this, [this] { refresh(false); });
    connect(&model, &ViewModel::machineChanged, this, [this] { refresh(false); });
    connect(&model, &ViewModel::historyExtended, this, [this] { refresh(true); });
    connect(&model, &ViewModel::cursorMoved, this, [this] { refresh(true); });
    refresh(false);
}

void CardList::refresh(bool animate) {
    std::vector<Card> cards = stackCards(*m_model.history(), m_model.instance(), m_model.cursor());
    if (!animate) {
        m_move.stop();
        viewport()->update();
    }
    if (cards == m_cards)
        return;
    const std::vector<Card> oldCards = std::exchange(m_cards, std::move(cards));
    const std::vector<int> oldTops = std::exchange(m_tops, {kMargin});
    for (const Card& card : m_cards)
        m_tops.push_back(m_tops.back() + heightOf(card, font()) + kMargin - 1);

    if (!std::ranges::equal(m_cards, oldCards, {}, identityOf, identityOf)) {
        // Changes that come faster than the cards can move would leave them a blur.
        const bool calm = !m_sinceChange.isValid() || m_sinceChange.hasExpired(kMoveMs / 2);
        m_sinceChange.start();
        viewport()->update();
        m_move.stop();
        if (animate && calm && isVisible())
            startMove(oldCards, oldTops);
        QStringList spoken;
        for (const Card& card : m_cards)
            spoken.append(displayName(card.title) + displayText(card.role.empty() ? "" : ", " + card.role));
        setAccessibleDescription(spoken.join("; "));
    }
    updateScrollRange();
    if (m_tops != oldTops)
        viewport()->update();
    for (size_t i = 0; i < m_cards.size() && m_tops == oldTops; ++i) {
        if (m_cards[i] != oldCards[i])
            viewport()->update(cardRect(i).adjusted(-2, -2, 2, 2));
    }
}

void CardList::startMove(const std::vector<Card>& oldCards, const std::vector<int>& oldTops) {
    std::map<std::pair<Card::Type, Index>, size_t> gone;
    for (size_t i = 0; i < oldCards.size(); ++i)
        gone[identityOf(oldCards[i])] = i;
    m_oldTops.clear();
    for (const Card& card : m_cards) {
        const auto old = gone.extract(identityOf(card));
        m_oldTops.push_back(old ? std::optional(oldTops[old.mapped()]) : std::nullopt);
    }
    m_leaving.clear();
    for (const auto& [key, i] : gone)
        m_leaving.emplace_back(oldCards[i], oldTops[i]);
    m_move.start();
}

void CardList::updateScrollRange() {
    verticalScrollBar()->setRange(0, std::max(0, m_tops.back() - viewport()->height()));
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(fontMetrics().height() * 2);
}

QRect CardList::cardRect(size_t card) const {
    const int indent = indentOf(m_cards[card]);
    return {kMargin + indent, m_tops[card] - verticalScrollBar()->value(),
            viewport()->width() - 2 * kMargin - indent, m_tops[card + 1] - m_tops[card] - kMargin + 1};
}

QSize CardList::sizeHint() const {
    return {fontMetrics().horizontalAdvance('0') * 35, fontMetrics().height() * 20};
}

QSize CardList::minimumSizeHint() const {
    return {fontMetrics().horizontalAdvance('0') * 27, fontMetrics().height() * 6};
}

void CardList::paintEvent(QPaintEvent* event) {
    const Theme& theme = m_model.theme();
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme.window);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool moving = m_move.state() == QAbstractAnimation::Running;
    const double done = moving ? m_move.currentValue().toDouble() : 1;
    const auto paint = [&](const Card& card, const QRectF& box, double opacity) {
        painter.setOpacity(opacity);
        if (box.intersects(event->rect()))
            paintCard(painter, card, box, font(), theme);
    };
    if (moving) {
        for (const auto& [card, top] : m_leaving)
            paint(card,
                  QRectF(kMargin + indentOf(card) + kSlide * done, top - verticalScrollBar()->value(),
                         viewport()->width() - 2 * kMargin - indentOf(card), heightOf(card, font())),
                  1 - done);
    }
    const Card* selected = hasFocus() ? selectedCard() : nullptr;
    for (size_t i = 0; i < m_cards.size(); ++i) {
        const std::optional<int> oldTop = moving ? m_oldTops[i] : m_tops[i];
        const QRectF box =
            QRectF(cardRect(i))
                .translated((1 - done) * (oldTop ? QPointF(0, *oldTop - m_tops[i]) : QPointF(-kSlide, 0)));
        paint(m_cards[i], box, oldTop ? 1 : done);
        if (&m_cards[i] == selected) {
            painter.setPen(QPen(theme.link, 1.5));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(box, 7, 7);
        }
    }
}

const Card* CardList::cardAt(const QPoint& point) const {
    for (size_t i = 0; i < m_cards.size(); ++i) {
        if (cardRect(i).contains(point))
            return &m_cards[i];
    }
    return nullptr;
}

const Card* CardList::selectedCard() const {
    const Card* found = nullptr;
    for (const Card& card : m_cards) {
        if (card.state != kNone && m_model.selectedState() == m_model.history()->state(card.state).name &&
            (!found || card.item == m_selectedVisit))
            found = &card;
    }
    return found;
}

void CardList::select(const Card& card) {
    if (card.state == kNone)
        return;
    m_selectedVisit = card.item;
    const QRect box = cardRect(&card - m_cards.data());
    const int shift =
        std::min(box.top() - kMargin, std::max(0, box.bottom() + kMargin - viewport()->height()));
    verticalScrollBar()->setValue(verticalScrollBar()->value() + shift);
    viewport()->update();
    m_model.selectState(m_model.history()->state(card.state).name);
}

void CardList::goToStartOf(const Card& card) {
    if (card.type == Card::Type::Layer)
        m_model.goTo(beginOf(*m_model.history(), card.item));
    else if (card.type == Card::Type::Request)
        m_model.goTo(m_model.history()->request(card.item).at);
}

bool CardList::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Card* card = cardAt(help->pos());
    QString tip;
    if (card && card->type != Card::Type::Note) {
        const auto lines = cardDetails(*m_model.history(), m_model.instance(), m_model.cursor(), *card);
        tip = htmlOf(ToolTip{.title = displayName(cardName(*m_model.history(), *card)),
                             .lines = displayLines(lines),
                             .hint = isMachine(*card) ? tr("Click to select this machine") : QString()});
    }
    QToolTip::showText(help->globalPos(), tip, this);
    return true;
}

void CardList::mousePressEvent(QMouseEvent* event) {
    const Card* card = cardAt(event->pos());
    m_pressedMachine = card && isMachine(*card) && event->button() == Qt::LeftButton;
    if (m_pressedMachine && card->instance != kNone)
        m_model.selectInstance(Index{card->instance});
    else if (m_pressedMachine)
        m_model.selectMachine(m_model.history()->machine(card->item).name);
    else if (card)
        select(*card);
}

void CardList::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const Card* card = m_pressedMachine ? nullptr : cardAt(event->pos()))
        goToStartOf(*card);
}

void CardList::keyPressEvent(QKeyEvent* event) {
    const Card* selected = selectedCard();
    const int key = event->key();
    const int step = key == Qt::Key_Up ? -1 : 1;
    size_t next = selected ? selected - m_cards.data() + step : 0;
    while (next < m_cards.size() && isMachine(m_cards[next]))
        next += step;
    if ((key == Qt::Key_Up || key == Qt::Key_Down) && next < m_cards.size() && m_cards[next].state != kNone)
        select(m_cards[next]);
    else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && selected)
        goToStartOf(*selected);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

void CardList::contextMenuEvent(QContextMenuEvent* event) {
    const Card* card = event->reason() == QContextMenuEvent::Mouse ? cardAt(event->pos()) : selectedCard();
    if (!card || card->state == kNone)
        return;
    const std::string state = m_model.history()->state(card->state).name;
    const Index visit = card->item;
    select(*card);
    emit stateMenuRequested(state, event->globalPos(), visit);
}

} // namespace inspector
