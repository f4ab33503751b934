// The scrolling column of stack cards, which slide in and out as the stack changes.
#pragma once

#include "gui/panels/stack/stack_cards.h"

#include <QAbstractScrollArea>
#include <QElapsedTimer>
#include <QVariantAnimation>

namespace inspector {

class ViewModel;

class CardList : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit CardList(ViewModel& model, QWidget* parent = nullptr);

    const std::vector<Card>& cards() const { return m_cards; }
    /// In the viewport, once any animation has ended.
    QRect cardRect(size_t card) const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition, inspector::Index visit);

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { updateScrollRange(); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void refresh(bool animate);
    void startMove(const std::vector<Card>& oldCards, const std::vector<int>& oldTops);
    void updateScrollRange();
    const Card* cardAt(const QPoint& point) const;
    const Card* selectedCard() const;
    void select(const Card& card);
    void goToStartOf(const Card& card);

    ViewModel& m_model;
    std::vector<Card> m_cards;
    /// One more than there are cards: the last is the height of them all.
    std::vector<int> m_tops{0};
    /// During a move: where each card was, with nothing for a new one; and each that has gone, with its top.
    std::vector<std::optional<int>> m_oldTops;
    std::vector<std::pair<Card, int>> m_leaving;
    QVariantAnimation m_move;
    QElapsedTimer m_sinceChange;
    /// Tells apart two layers of the selected state.
    Index m_selectedVisit = kNone;
    /// The last press put other cards under the pointer, so a double click does not mean them.
    bool m_pressedMachine = false;
};

} // namespace inspector
