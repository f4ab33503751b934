// The timeline's mouse, keys and menu.
#include "gui/panels/timeline/timeline_view.h"

#include "gui/widgets/controls.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>

#include <cmath>
#include <utility>

namespace inspector {

/// A click this near to a transition goes to it, and a press this near to a line takes hold of it.
constexpr int kSnapPixels = 4;

bool TimelineView::goToMarkAt(QPoint point) {
    if (point.y() >= logArea().top()) {
        const LogMark* logged = currentLog().markAt(point);
        if (logged)
            m_model.goTo(whenOf(*m_model.history(), *logged));
        return logged != nullptr;
    }
    const LaneMark* mark = point.y() >= area().top() ? currentLanes().markAt(point) : nullptr;
    if (!mark)
        return false;
    if (mark->finding == kNone)
        m_model.goToTransition(mark->at.position - 1);
    else
        m_model.goToFinding(m_model.findings()[mark->finding].asOf(mark->at));
    return true;
}

const LaneBar* TimelineView::barAt(QPoint point) {
    return point.y() < logArea().top() ? currentLanes().barAt(point) : nullptr;
}

void TimelineView::selectLaneAt(QPoint point) {
    const bool onLanes = point.y() >= area().top() && point.y() < logArea().top();
    if (const Lane* lane = onLanes ? currentLanes().laneAt(point.y()) : nullptr)
        m_model.selectMachine(m_model.history()->machine(lane->machine).name);
}

std::optional<int64_t> TimelineView::anchorNear(int x) const {
    const std::optional<TimeRange> range = shownRange();
    if (range && std::abs(xOf(range->toNs) - x) <= kSnapPixels)
        return range->fromNs;
    if (range && std::abs(xOf(range->fromNs) - x) <= kSnapPixels)
        return range->toNs;
    return std::nullopt;
}

bool TimelineView::isOnCursor(int x) const {
    return std::abs(xOf(cursorPlace()) - x) < kSnapPixels && !m_model.isFollowing();
}

void TimelineView::scrub(int x) {
    const History& history = *m_model.history();
    const int64_t place = placeAt(x);
    if (m_model.instance() != kNone) {
        // The last transition before the pointer, or the first after it, if it is near enough.
        const SharedVector<Index>& own = history.instance(m_model.instance()).transitions;
        const auto placeOf = [&](Index transition) { return axis().placeOf(whenOf(history, transition)); };
        const auto countBy = [&](int64_t limit) {
            return own.countWhile([&](Index transition) { return placeOf(transition) <= limit; });
        };
        const Index before = countBy(place);
        int64_t reach = kSnapPixels * nsPerPixel(scale());
        Index snapped = kNone;
        for (const Index i : {before, before - 1}) {
            if (i >= own.size() || std::abs(placeOf(own[i]) - place) > reach)
                continue;
            snapped = std::max(countBy(placeOf(own[i])), i + 1) - 1;
            reach = std::abs(placeOf(own[i]) - place);
        }
        if (snapped != kNone) {
            m_model.goToTransition(own[snapped]);
            return;
        }
    }
    if (place >= axis().end())
        m_model.followNewest();
    else
        m_model.goTo(axis().momentAt(place));
}

void TimelineView::dragRange(int x) {
    m_drag = Drag::Range;
    m_reach = std::max(std::min(placeAt(x), axis().end()), axis().start());
    if (m_zoom)
        setZoom(scrolledTo(scale(), m_reach, m_reach < scale().fromNs ? 0 : 1));
    placeButtons();
    update();
}

void TimelineView::endRangeAtCursor(bool isStart) {
    const TimeRange all{m_model.history()->startNs, m_model.history()->now.timeNs};
    const TimeRange old = m_model.range().value_or(all);
    const int64_t at = m_model.cursor().timeNs;
    m_model.setRange(isStart ? TimeRange{at, old.toNs > at ? old.toNs : all.toNs}
                             : TimeRange{old.fromNs < at ? old.fromNs : all.fromNs, at});
}

void TimelineView::selectLane(int step) {
    const std::vector<ListedMachine> machines = listedMachines(*m_model.history());
    const size_t next =
        std::ranges::find(machines, m_model.machine(), &ListedMachine::machine) - machines.begin() + step;
    if (next < machines.size())
        m_model.selectMachine(m_model.history()->machine(machines[next].machine).name);
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    const QPoint point = event->pos();
    m_dragX = point.x();
    if (event->button() == Qt::MiddleButton ||
        (event->button() == Qt::LeftButton && event->modifiers() == Qt::ShiftModifier)) {
        m_drag = Drag::Pan;
        return;
    }
    // A flood leaves no room between its marks, so there a press may also begin a drag.
    if (event->button() != Qt::LeftButton || (point.y() < logArea().top() && goToMarkAt(point)))
        return;
    const std::optional<int64_t> anchor = anchorNear(point.x());
    if (point.x() < area().left() - kMargin / 2) {
        selectLaneAt(point);
    } else if (point.y() < area().top() ||
               (!anchor && isOnCursor(point.x()) && point.y() < logArea().top())) {
        selectLaneAt(point);
        m_drag = Drag::Cursor;
        scrub(point.x());
    } else {
        m_drag = Drag::Click;
        m_anchor = anchor.value_or(std::max(std::min(placeAt(point.x()), axis().end()), axis().start()));
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const int x = event->pos().x();
    if (m_drag == Drag::Cursor)
        scrub(x);
    else if (m_drag == Drag::Pan)
        setZoom(panned(scale(), std::exchange(m_dragX, x) - x));
    else if (m_drag == Drag::Range ||
             (m_drag == Drag::Click && std::abs(x - m_dragX) >= QApplication::startDragDistance()))
        dragRange(x);
    else if (event->pos().y() >= area().top() && (anchorNear(x) || isOnCursor(x)))
        setCursor(Qt::SplitHCursor);
    else
        unsetCursor();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<TimeRange> dragged = shownRange();
    const Drag ended = std::exchange(m_drag, Drag::None);
    if (ended == Drag::Click) {
        if (event->pos().y() >= logArea().top() && goToMarkAt(event->pos()))
            return;
        selectLaneAt(event->pos());
        scrub(event->pos().x());
    } else if (ended == Drag::Range && dragged) {
        const bool isEmpty = xOf(dragged->toNs) - xOf(dragged->fromNs) < kSnapPixels;
        m_model.setRange(isEmpty ? std::nullopt : std::optional(axis().timesOf(*dragged)));
        placeButtons();
        update();
    }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const LogMark* mark = currentLog().markAt(event->pos())) {
        if (mark->type == LogMark::Type::Note && goToMarkAt(event->pos()))
            emit noteRequested();
    } else if (const LaneBar* found = barAt(event->pos())) {
        zoomTo({found->bar.beginNs, found->bar.endNs});
    } else {
        fit();
    }
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->position().x() < area().left())
        m_down->setValue(m_down->value() - turn.y() / 4);
    else if (event->modifiers() & Qt::ShiftModifier || std::abs(turn.x()) > std::abs(turn.y()))
        setZoom(panned(scale(), -(turn.x() + turn.y())));
    else
        zoomBy(std::pow(kZoomStep, turn.y() / 120.0), qRound(event->position().x()));
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const bool shifted = event->modifiers() & Qt::ShiftModifier;
    switch (event->key()) {
    case Qt::Key_Left:
        return shifted ? setZoom(panned(scale(), -scale().width / 8)) : m_model.stepBack();
    case Qt::Key_Right:
        return shifted ? setZoom(panned(scale(), scale().width / 8)) : m_model.stepForward();
    case Qt::Key_Up:
        return selectLane(-1);
    case Qt::Key_Down:
        return selectLane(1);
    case Qt::Key_Home:
        return m_model.goToFirst();
    case Qt::Key_End:
        m_model.followNewest();
        return reveal(0.5);
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomIn();
    case Qt::Key_Minus:
        return zoomOut();
    case Qt::Key_0:
        return fit();
    case Qt::Key_F:
        return setInFrames(!m_inFrames);
    case Qt::Key_BracketLeft:
    case Qt::Key_BracketRight:
        return endRangeAtCursor(event->key() == Qt::Key_BracketLeft);
    case Qt::Key_Escape:
        m_drag = Drag::None;
        m_model.clearRange();
        placeButtons();
        return update();
    default:
        QWidget::keyPressEvent(event);
    }
}

/// An Escape that no panel wanted ends up at the window.
bool TimelineView::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
        m_model.clearRange();
    return QWidget::eventFilter(watched, event);
}

void TimelineView::showEvent(QShowEvent* event) {
    window()->installEventFilter(this);
    QWidget::showEvent(event);
}

void TimelineView::addRangeActions(QMenu* menu, const LaneBar* bar) {
    if (bar) {
        const History& history = *m_model.history();
        const TimeRange stay{beginOf(history, bar->bar.visit).timeNs,
                             endOf(history, bar->bar.visit).value_or(history.now).timeNs};
        menu->addAction(tr("Select this visit as the range"), this, [this, stay] { m_model.setRange(stay); });
    }
    menu->addAction(tr("Begin the range here"), this, [this] { endRangeAtCursor(true); });
    menu->addAction(tr("End the range here"), this, [this] { endRangeAtCursor(false); });
    const std::optional<TimeRange> range = shownRange();
    if (!range)
        return;
    menu->addAction(tr("Zoom to the range"), this, [this, places = *range] { zoomTo(places); });
    menu->addAction(tr("Save the range as a recording…"), this, &TimelineView::rangeSavingRequested);
    menu->addAction(tr("Clear the range"), &m_model, &ViewModel::clearRange);
}

void TimelineView::contextMenuEvent(QContextMenuEvent* event) {
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    const LaneBar* pointed = byMouse ? barAt(event->pos()) : nullptr;
    const std::optional<LaneBar> bar = pointed ? std::optional(*pointed) : std::nullopt;
    if (byMouse && !goToMarkAt(event->pos())) {
        selectLaneAt(event->pos());
        if (event->x() >= area().left() - kMargin / 2)
            scrub(event->x());
    }
    QMenu* menu = newPopup(this);
    menu->addAction(tr("Restart here"), this, &TimelineView::restartRequested)
        ->setEnabled(m_restartable && m_model.cursorTop() != kNone);
    menu->addAction(tr("Go to the newest moment"), &m_model, &ViewModel::followNewest)
        ->setEnabled(!m_model.isFollowing());
    emit menuOpening(menu, bar ? bar->bar.visit : kNone);
    menu->addSeparator();
    addRangeActions(menu, bar ? &*bar : nullptr);
    menu->addSeparator();
    menu->addAction(tr("Zoom in"), this, &TimelineView::zoomIn);
    menu->addAction(tr("Zoom out"), this, &TimelineView::zoomOut)->setEnabled(m_zoom.has_value());
    menu->addAction(tr("Show all"), this, &TimelineView::fit)->setEnabled(m_zoom.has_value());
    if (hasFrameAxis(*m_model.history()))
        makeCheckable(menu->addAction(tr("Space by frames"), this, &TimelineView::setInFrames), m_inFrames);
    menu->popup(event->globalPos());
}

} // namespace inspector
