#include "gui/panels/timeline/timeline_view.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"
#include "words/labels.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace inspector {

constexpr int kMargin = 12;
constexpr int kWidestLabel = 200;
constexpr int64_t kCoarsestCursorNs = 100'000'000;
/// A click this near to a transition goes to it.
constexpr int kSnapPixels = 4;
/// The horizontal scroll bar's units for the whole history.
constexpr double kScrollUnits = 1 << 30;

TimeScale TimelineView::whole() const {
    const History& history = *m_model.history();
    return wholeScale(history.startNs, history.now.timeNs, history.ending == Ending::Running, area().width());
}

int TimelineView::xOf(int64_t timeNs) const {
    return area().left() + qRound(std::clamp(pixelOf(scale(), timeNs), -1e5, 1e5));
}

void TimelineView::invalidate() {
    m_margins = {kMargin + namesWidth(*m_model.history(), font()), fontMetrics().height() + 9,
                 std::max(m_down->sizeHint().width(), kMargin), m_zoom ? m_across->sizeHint().height() : 0};
    m_dirty = rect();
    update();
}

void TimelineView::setZoom(const TimeScale& asked) {
    const TimeScale all = whole();
    const std::optional<TimeScale> wanted =
        asked.spanNs < all.spanNs ? std::optional(clampedTo(asked, all)) : std::nullopt;
    if (std::exchange(m_zoom, wanted) != wanted)
        invalidate();
}

void TimelineView::zoomBy(double factor, std::optional<int> x) {
    const QRect lanesArea = area();
    const int cursor = xOf(m_model.cursor().timeNs);
    const int anchor = x.value_or(
        cursor >= lanesArea.left() && cursor <= lanesArea.right() ? cursor : lanesArea.center().x());
    setZoom(zoomed(scale(), factor, anchor - lanesArea.left()));
    if (!x && anchor == cursor)
        reveal(0.5);
}

void TimelineView::reveal(double fraction) {
    if (m_zoom)
        setZoom(scrolledTo(scale(), m_model.cursor().timeNs, fraction));
}

/// Time has passed. Nothing is painted until that amounts to a pixel.
void TimelineView::advance() {
    const int64_t now = m_model.history()->now.timeNs;
    const int64_t before = std::exchange(m_lastNowNs, now);
    const bool wasInView = !m_zoom || (before >= m_zoom->fromNs && before <= m_zoom->toNs());
    if (m_model.isFollowing() && wasInView && m_drag == Drag::None)
        reveal(0.5);
    if (scale() != m_pictureScale || (m_zoom && now - m_pictureNowNs > whole().spanNs / 100 && !wasInView)) {
        invalidate();
    } else if (wasInView && xOf(now) != xOf(m_pictureNowNs)) {
        // Only the ends of the last bars have changed, and the names that now fit in them.
        const QRect ends(QPoint(xOf(m_pictureNowNs) - kWidestLabel, 0), QPoint(xOf(now) + 2, height()));
        m_dirty |= ends;
        update(ends);
    }
}

const Lanes& TimelineView::currentLanes() {
    const double ratio = devicePixelRatioF();
    if (m_picture.size() != size() * ratio) {
        m_picture = QPixmap(size() * ratio);
        m_picture.setDevicePixelRatio(ratio);
        m_dirty = rect();
    }
    if (m_dirty.isEmpty())
        return m_lanes;
    const std::vector<Index> known = m_depths;
    const int scrolled = m_down->value();
    m_lanes = layOutLanes(m_model, viewport(), m_depths);
    placeScrollBars();
    // A lane that turns out deeper than known changes the room for all.
    if (m_depths != known || m_down->value() != scrolled) {
        m_lanes = layOutLanes(m_model, viewport(), m_depths);
        placeScrollBars();
    }
    QPainter painter(&m_picture);
    paintLanes(painter, m_lanes, m_model, viewport(), std::exchange(m_dirty, {}));
    m_pictureNowNs = m_model.history()->now.timeNs;
    m_pictureScale = scale();
    return m_lanes;
}

void TimelineView::placeScrollBars() {
    const QRect box = area();
    const QSignalBlocker quietDown(m_down);
    const QSignalBlocker quietAcross(m_across);
    m_down->setGeometry(box.right() + 1, box.top(), width() - box.right() - 1, box.height());
    m_down->setRange(0, std::max(0, m_lanes.height - 2 - box.height()));
    m_down->setPageStep(box.height());
    if (std::exchange(m_revealLane, false))
        m_down->setValue(std::min(std::max(m_down->value(), m_lanes.selected.bottom() - box.height()),
                                  m_lanes.selected.top()));
    m_down->setVisible(m_down->maximum() > 0);
    m_across->setGeometry(box.left(), box.bottom() + 1, box.width(), m_across->sizeHint().height());
    m_across->setVisible(m_zoom.has_value());
    TimeScale units = whole();
    units.width = kScrollUnits;
    const TimeScale shown = scale();
    const int page = std::max(1, qRound(pixelOf(units, units.fromNs + shown.spanNs)));
    m_across->setRange(0, static_cast<int>(kScrollUnits) - page);
    m_across->setPageStep(page);
    m_across->setSingleStep(std::max(1, page / 10));
    m_across->setValue(qRound(pixelOf(units, shown.fromNs)));
}

void TimelineView::paintCursor(QPainter& painter) {
    const Theme& theme = m_model.theme();
    const QRect box = area();
    const int cursorX = xOf(m_model.cursor().timeNs);
    if (m_model.history()->machines().empty() || cursorX < box.left() || cursorX > box.right() + 1)
        return;
    painter.fillRect(cursorX - 1, 0, 2, box.bottom(), theme.emphasis);
    if (m_model.isFollowing())
        return;
    painter.setFont(rulerFont(font()));
    const Clock clock = m_model.history()->clock;
    const int64_t step = std::min(10 * nsPerPixel(scale()), kCoarsestCursorNs);
    const QString time = displayText(formatTime(m_model.cursor().timeNs, clock, step));
    QRect flag(cursorX - 1, 2, painter.fontMetrics().horizontalAdvance(time) + 12, box.top() - 5);
    if (flag.right() > width())
        flag.moveRight(cursorX);
    for (const RulerLabel& label : rulerLabels(clock, viewport())) {
        if (label.box.intersects(flag))
            painter.fillRect(label.box.adjusted(1, 0, 1, 0), theme.window);
    }
    painter.fillRect(cursorX - 1, 0, 2, box.top(), theme.emphasis);
    painter.fillRect(flag, theme.emphasis);
    painter.setPen(theme.window);
    painter.drawText(flag, Qt::AlignCenter, time);
}

void TimelineView::press(QPoint point) {
    const bool onLanes = point.y() >= area().top();
    if (const LaneMark* mark = onLanes ? currentLanes().markAt(point) : nullptr) {
        if (mark->finding == kNone)
            m_model.goToTransition(mark->at.position - 1);
        else
            m_model.goToFinding(m_model.findings()[mark->finding].asOf(mark->at));
        return;
    }
    if (const Lane* lane = onLanes ? currentLanes().laneAt(point.y()) : nullptr)
        m_model.selectMachine(m_model.history()->machine(lane->machine).name);
    if (point.x() < area().left() - kMargin / 2)
        return;
    m_drag = Drag::Cursor;
    scrub(point.x());
}

void TimelineView::scrub(int x) {
    const History& history = *m_model.history();
    const int64_t time = timeOf(scale(), x - area().left());
    if (m_model.instance() != kNone) {
        // The last transition before the pointer, or the first after it, if it is near enough.
        const SharedVector<Index>& own = history.instance(m_model.instance()).transitions;
        const auto countBy = [&](int64_t ns) {
            return own.countWhile(
                [&](Index transition) { return history.transition(transition).timeNs <= ns; });
        };
        const Index before = countBy(time);
        int64_t reach = kSnapPixels * nsPerPixel(scale());
        std::optional<int64_t> snapped;
        for (const Index i : {before, before - 1}) {
            if (i >= own.size() || std::abs(history.transition(own[i]).timeNs - time) > reach)
                continue;
            snapped = history.transition(own[i]).timeNs;
            reach = std::abs(*snapped - time);
        }
        if (snapped) {
            m_model.goToTransition(own[countBy(*snapped) - 1]);
            return;
        }
    }
    if (time >= history.now.timeNs)
        m_model.followNewest();
    else
        m_model.goToTime(time);
}

void TimelineView::selectLane(int step) {
    const Index machine = m_model.machine() + step;
    if (machine < m_model.history()->machines().size())
        m_model.selectMachine(m_model.history()->machine(machine).name);
}

TimelineView::TimelineView(ViewModel& model) : m_model(model) {
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Timeline"));
    m_across->setAccessibleName(tr("Time shown"));
    m_down->setAccessibleName(tr("Lanes shown"));
    m_lastNowNs = m_model.history()->now.timeNs;
    invalidate();
    m_across->hide();
    m_down->hide();
    m_down->setSingleStep(fontMetrics().height());

    connect(&m_model, &ViewModel::historyReplaced, this, [this] {
        m_zoom.reset();
        m_depths.clear();
        m_lastNowNs = m_model.history()->now.timeNs;
        invalidate();
    });
    connect(&m_model, &ViewModel::timeAdvanced, this, &TimelineView::advance);
    for (const auto signal :
         {&ViewModel::historyExtended, &ViewModel::findingsChanged, &ViewModel::themeChanged})
        connect(&m_model, signal, this, &TimelineView::invalidate);
    connect(&m_model, &ViewModel::machineChanged, this, [this] {
        m_revealLane |= std::exchange(m_selectedMachine, m_model.machine()) != m_model.machine();
        invalidate();
    });
    connect(&m_model, &ViewModel::followingChanged, this, [this] {
        reveal(0.5);
        update();
    });
    connect(&m_model, &ViewModel::cursorMoved, this, [this] {
        if (m_model.isFollowing())
            return;
        // Dragging past an end pans by just as much.
        const bool leftwards = m_model.cursor().timeNs < scale().fromNs;
        reveal(m_drag != Drag::Cursor ? 0.5 : leftwards ? 0 : 1);
        update();
    });
    connect(m_down, &QScrollBar::valueChanged, this, &TimelineView::invalidate);
    connect(m_across, &QScrollBar::valueChanged, this, [this](int value) {
        TimeScale units = whole();
        units.width = kScrollUnits;
        setZoom({timeOf(units, value), scale().spanNs, scale().width});
    });
}

bool TimelineView::event(QEvent* event) {
    if (event->type() == QEvent::FontChange || event->type() == QEvent::StyleChange)
        invalidate();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const bool onLanes = help->y() >= area().top();
    QToolTip::showText(help->globalPos(),
                       onLanes ? toolTipAt(currentLanes(), m_model, viewport(), help->pos())
                               : tr("Click or drag to move the cursor. Scroll to zoom; with Shift, to pan."),
                       this);
    return true;
}

void TimelineView::paintEvent(QPaintEvent*) {
    currentLanes();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    paintCursor(painter);
    if (hasFocus())
        painter.fillRect(0, 0, width(), 1, m_model.theme().link);
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton ||
        (event->button() == Qt::LeftButton && event->modifiers() == Qt::ShiftModifier)) {
        m_drag = Drag::Pan;
        m_dragX = event->pos().x();
    } else if (event->button() == Qt::LeftButton) {
        press(event->pos());
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const int x = event->pos().x();
    if (m_drag == Drag::Cursor)
        scrub(x);
    else if (m_drag == Drag::Pan)
        setZoom(panned(scale(), std::exchange(m_dragX, x) - x));
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    const LaneBar* found = currentLanes().barAt(event->pos());
    if (!found) {
        fit();
        return;
    }
    const int64_t length = std::max(found->bar.endNs - found->bar.beginNs, kShortestSpanNs);
    setZoom({found->bar.beginNs - length / 10, length + length / 5, scale().width});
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
    default:
        QWidget::keyPressEvent(event);
    }
}

void TimelineView::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() == QContextMenuEvent::Mouse) {
        press(event->pos());
        m_drag = Drag::None;
    }
    QMenu* menu = newPopup(this);
    menu->addAction(tr("Restart here"), this, &TimelineView::restartRequested)
        ->setEnabled(m_model.cursorTop() != kNone);
    menu->addAction(tr("Go to the newest moment"), &m_model, &ViewModel::followNewest)
        ->setEnabled(!m_model.isFollowing());
    menu->addSeparator();
    menu->addAction(tr("Zoom in"), this, &TimelineView::zoomIn);
    menu->addAction(tr("Zoom out"), this, &TimelineView::zoomOut)->setEnabled(m_zoom.has_value());
    menu->addAction(tr("Show all"), this, &TimelineView::fit)->setEnabled(m_zoom.has_value());
    menu->popup(event->globalPos());
}

} // namespace inspector
