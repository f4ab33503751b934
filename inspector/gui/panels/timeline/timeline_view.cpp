// The timeline's widget: zooming, panning, following a live game, and moving the cursor.
#include "gui/panels/timeline/timeline_view.h"

#include "diagram/theme.h"
#include "gui/panels/timeline/timeline_lanes.h"
#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/text_runs.h"
#include "words/labels.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace inspector {
namespace {

constexpr int kMargin = 12;
constexpr double kZoomStep = 1.5;
constexpr int kWidestLabel = 200;
constexpr int64_t kCoarsestCursorNs = 100'000'000;
/// A click this near to a transition goes to it.
constexpr int kSnapPixels = 4;
/// The horizontal scroll bar's units for the whole history.
constexpr double kScrollUnits = 1 << 30;

} // namespace

struct TimelineView::Private {
    TimelineView& q;
    ViewModel& model;
    QScrollBar* across = new QScrollBar(Qt::Horizontal, &q);
    QScrollBar* down = new QScrollBar(Qt::Vertical, &q);
    /// Nothing while the whole history is shown.
    std::optional<TimeScale> zoom;
    std::vector<Index> depths;
    /// Around the lanes. Measuring them is too slow to do with every snapshot.
    QMargins margins;
    /// The lanes and their picture, without the cursor, and the time up to which they go.
    Lanes lanes;
    QPixmap picture;
    int64_t pictureNowNs = 0;
    TimeScale pictureScale;
    /// The part of the picture that is out of date.
    QRect dirty;
    /// When it changes, its lane is scrolled into view.
    Index selectedMachine = kNone;
    bool revealLane = false;
    /// History::now as of the last advance().
    int64_t lastNowNs = 0;
    enum class Drag : uint8_t { None, Cursor, Pan } drag = Drag::None;
    int dragX = 0;

    QRect area() const;
    TimeScale whole() const;
    LaneViewport room() const;
    int xOf(int64_t timeNs) const;
    void invalidate();
    void setZoom(const TimeScale& scale);
    void zoomBy(double factor, std::optional<int> x = {});
    void reveal(double fraction);
    void advance();
    const Lanes& currentLanes();
    void placeScrollBars();
    void paintCursor(QPainter& painter);
    void press(QPoint point);
    void scrub(int x);
    void selectLane(int step);
};

QRect TimelineView::Private::area() const {
    return q.rect().marginsRemoved(margins);
}

TimeScale TimelineView::Private::whole() const {
    const History& history = *model.history();
    return wholeScale(history.startNs, history.now.timeNs, history.ending == Ending::Running, area().width());
}

LaneViewport TimelineView::Private::room() const {
    return {q.scale(), area(), down->value(), q.font()};
}

int TimelineView::Private::xOf(int64_t timeNs) const {
    return area().left() + qRound(std::clamp(pixelOf(q.scale(), timeNs), -1e5, 1e5));
}

void TimelineView::Private::invalidate() {
    margins = {kMargin + namesWidth(*model.history(), q.font()), q.fontMetrics().height() + 9,
               std::max(down->sizeHint().width(), kMargin), zoom ? across->sizeHint().height() : 0};
    dirty = q.rect();
    q.update();
}

void TimelineView::Private::setZoom(const TimeScale& scale) {
    const TimeScale all = whole();
    const std::optional<TimeScale> wanted =
        scale.spanNs < all.spanNs ? std::optional(confined(scale, all)) : std::nullopt;
    if (std::exchange(zoom, wanted) != wanted)
        invalidate();
}

void TimelineView::Private::zoomBy(double factor, std::optional<int> x) {
    const QRect lanesArea = area();
    const int cursor = xOf(model.cursor().timeNs);
    const int anchor = x.value_or(
        cursor >= lanesArea.left() && cursor <= lanesArea.right() ? cursor : lanesArea.center().x());
    setZoom(zoomed(q.scale(), factor, anchor - lanesArea.left()));
    if (!x && anchor == cursor)
        reveal(0.5);
}

void TimelineView::Private::reveal(double fraction) {
    if (zoom)
        setZoom(revealing(q.scale(), model.cursor().timeNs, fraction));
}

/// Time has passed. Nothing is painted until that amounts to a pixel.
void TimelineView::Private::advance() {
    const int64_t now = model.history()->now.timeNs;
    const int64_t before = std::exchange(lastNowNs, now);
    const bool wasInView = !zoom || (before >= zoom->fromNs && before <= zoom->toNs());
    if (model.isFollowing() && wasInView && drag == Drag::None)
        reveal(0.5);
    if (q.scale() != pictureScale || (zoom && now - pictureNowNs > whole().spanNs / 100 && !wasInView)) {
        invalidate();
    } else if (wasInView && xOf(now) != xOf(pictureNowNs)) {
        // Only the ends of the last bars have changed, and the names that now fit in them.
        const QRect ends(QPoint(xOf(pictureNowNs) - kWidestLabel, 0), QPoint(xOf(now) + 2, q.height()));
        dirty |= ends;
        q.update(ends);
    }
}

const Lanes& TimelineView::Private::currentLanes() {
    const double ratio = q.devicePixelRatioF();
    if (picture.size() != q.size() * ratio) {
        picture = QPixmap(q.size() * ratio);
        picture.setDevicePixelRatio(ratio);
        dirty = q.rect();
    }
    if (dirty.isEmpty())
        return lanes;
    const std::vector<Index> known = depths;
    const int scrolled = down->value();
    lanes = layOutLanes(model, room(), depths);
    placeScrollBars();
    // A lane that turns out deeper than known changes the room for all.
    if (depths != known || down->value() != scrolled) {
        lanes = layOutLanes(model, room(), depths);
        placeScrollBars();
    }
    QPainter painter(&picture);
    paintLanes(painter, lanes, model, room(), std::exchange(dirty, {}));
    pictureNowNs = model.history()->now.timeNs;
    pictureScale = q.scale();
    return lanes;
}

void TimelineView::Private::placeScrollBars() {
    const QRect box = area();
    const QSignalBlocker quietDown(down);
    const QSignalBlocker quietAcross(across);
    down->setGeometry(box.right() + 1, box.top(), q.width() - box.right() - 1, box.height());
    down->setRange(0, std::max(0, lanes.height - 2 - box.height()));
    down->setPageStep(box.height());
    if (std::exchange(revealLane, false))
        down->setValue(
            std::min(std::max(down->value(), lanes.selected.bottom() - box.height()), lanes.selected.top()));
    down->setVisible(down->maximum() > 0);
    across->setGeometry(box.left(), box.bottom() + 1, box.width(), across->sizeHint().height());
    across->setVisible(zoom.has_value());
    TimeScale units = whole();
    units.width = kScrollUnits;
    const TimeScale shown = q.scale();
    const int page = std::max(1, qRound(pixelOf(units, units.fromNs + shown.spanNs)));
    across->setRange(0, static_cast<int>(kScrollUnits) - page);
    across->setPageStep(page);
    across->setSingleStep(std::max(1, page / 10));
    across->setValue(qRound(pixelOf(units, shown.fromNs)));
}

void TimelineView::Private::paintCursor(QPainter& painter) {
    const Theme& theme = model.theme();
    const QRect box = area();
    const int cursorX = xOf(model.cursor().timeNs);
    if (model.history()->machines().empty() || cursorX < box.left() || cursorX > box.right() + 1)
        return;
    painter.fillRect(cursorX - 1, 0, 2, box.bottom(), theme.emphasis);
    if (model.isFollowing())
        return;
    painter.setFont(rulerFont(q.font()));
    const Clock clock = model.history()->clock;
    const int64_t step = std::min(10 * nsPerPixel(q.scale()), kCoarsestCursorNs);
    const QString time = displayText(formatTime(model.cursor().timeNs, clock, step));
    QRect flag(cursorX - 1, 2, painter.fontMetrics().horizontalAdvance(time) + 12, box.top() - 5);
    if (flag.right() > q.width())
        flag.moveRight(cursorX);
    for (const RulerLabel& label : rulerLabels(clock, room())) {
        if (label.box.intersects(flag))
            painter.fillRect(label.box.adjusted(1, 0, 1, 0), theme.window);
    }
    painter.fillRect(cursorX - 1, 0, 2, box.top(), theme.emphasis);
    painter.fillRect(flag, theme.emphasis);
    painter.setPen(theme.window);
    painter.drawText(flag, Qt::AlignCenter, time);
}

void TimelineView::Private::press(QPoint point) {
    const bool onLanes = point.y() >= area().top();
    if (const LaneMark* found = onLanes ? currentLanes().markAt(point) : nullptr) {
        const LaneMark mark = *found;
        if (mark.finding == kNone) {
            model.goToTransition(mark.at.position - 1);
        } else {
            model.goToFinding(model.findings()[mark.finding].asOf(mark.at));
        }
        return;
    }
    if (const Lane* lane = onLanes ? currentLanes().laneAt(point.y()) : nullptr)
        model.selectMachine(model.history()->machine(lane->machine).name);
    if (point.x() < area().left() - kMargin / 2)
        return;
    drag = Drag::Cursor;
    scrub(point.x());
}

void TimelineView::Private::scrub(int x) {
    const History& history = *model.history();
    const int64_t time = timeOf(q.scale(), x - area().left());
    if (model.instance() != kNone) {
        // The last transition before the pointer, or the first after it, if it is near enough.
        const SharedVector<Index>& own = history.instance(model.instance()).transitions;
        const auto countBy = [&](int64_t ns) {
            return own.countWhile(
                [&](Index transition) { return history.transition(transition).timeNs <= ns; });
        };
        const Index before = countBy(time);
        int64_t reach = kSnapPixels * nsPerPixel(q.scale());
        std::optional<int64_t> snapped;
        for (const Index i : {before, before - 1}) {
            if (i >= own.size() || std::abs(history.transition(own[i]).timeNs - time) > reach)
                continue;
            snapped = history.transition(own[i]).timeNs;
            reach = std::abs(*snapped - time);
        }
        if (snapped) {
            model.goToTransition(own[countBy(*snapped) - 1]);
            return;
        }
    }
    if (time >= history.now.timeNs)
        model.followNewest();
    else
        model.goToTime(time);
}

void TimelineView::Private::selectLane(int step) {
    const Index machine = model.machine() + step;
    if (machine < model.history()->machines().size())
        model.selectMachine(model.history()->machine(machine).name);
}

TimelineView::TimelineView(ViewModel& model, QWidget* parent)
    : QWidget(parent), d(new Private{*this, model}) {
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Timeline"));
    d->across->setAccessibleName(tr("Time shown"));
    d->down->setAccessibleName(tr("Lanes shown"));
    d->lastNowNs = model.history()->now.timeNs;
    d->invalidate();
    d->across->hide();
    d->down->hide();
    d->down->setSingleStep(fontMetrics().height());

    connect(&model, &ViewModel::historyReplaced, this, [this] {
        d->zoom.reset();
        d->depths.clear();
        d->lastNowNs = d->model.history()->now.timeNs;
        d->invalidate();
    });
    connect(&model, &ViewModel::timeAdvanced, this, [this] { d->advance(); });
    for (const auto signal :
         {&ViewModel::historyExtended, &ViewModel::findingsChanged, &ViewModel::themeChanged})
        connect(&model, signal, this, [this] { d->invalidate(); });
    connect(&model, &ViewModel::machineChanged, this, [this] {
        d->revealLane |= std::exchange(d->selectedMachine, d->model.machine()) != d->model.machine();
        d->invalidate();
    });
    connect(&model, &ViewModel::followingChanged, this, [this] {
        d->reveal(0.5);
        update();
    });
    connect(&model, &ViewModel::cursorMoved, this, [this] {
        if (d->model.isFollowing())
            return;
        // Dragging past an end pans by just as much.
        const bool leftwards = d->model.cursor().timeNs < scale().fromNs;
        d->reveal(d->drag != Private::Drag::Cursor ? 0.5 : leftwards ? 0 : 1);
        update();
    });
    connect(d->down, &QScrollBar::valueChanged, this, [this] { d->invalidate(); });
    connect(d->across, &QScrollBar::valueChanged, this, [this](int value) {
        TimeScale units = d->whole();
        units.width = kScrollUnits;
        d->setZoom({timeOf(units, value), scale().spanNs, scale().width});
    });
}

TimelineView::~TimelineView() = default;

void TimelineView::fit() {
    d->setZoom(d->whole());
}

void TimelineView::zoomIn() {
    d->zoomBy(kZoomStep);
}

void TimelineView::zoomOut() {
    d->zoomBy(1 / kZoomStep);
}

TimeScale TimelineView::scale() const {
    return d->zoom ? confined(*d->zoom, d->whole()) : d->whole();
}

QRect TimelineView::laneRect(Index machine) const {
    for (const Lane& lane : d->currentLanes().lanes) {
        if (lane.machine == machine)
            return lane.box;
    }
    return {};
}

QSize TimelineView::sizeHint() const {
    return {800, fontMetrics().height() * 9};
}

QSize TimelineView::minimumSizeHint() const {
    return {300, fontMetrics().height() * 5};
}

bool TimelineView::event(QEvent* event) {
    if (event->type() == QEvent::FontChange || event->type() == QEvent::StyleChange)
        d->invalidate();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const bool onLanes = help->y() >= d->area().top();
    QToolTip::showText(help->globalPos(),
                       onLanes ? toolTipAt(d->currentLanes(), d->model, d->room(), help->pos())
                               : tr("Click or drag to move the cursor. Scroll to zoom; with Shift, to pan."),
                       this);
    return true;
}

void TimelineView::paintEvent(QPaintEvent*) {
    d->currentLanes();
    QPainter painter(this);
    painter.drawPixmap(0, 0, d->picture);
    d->paintCursor(painter);
    if (hasFocus())
        painter.fillRect(0, 0, width(), 1, d->model.theme().link);
}

void TimelineView::resizeEvent(QResizeEvent*) {
    d->invalidate();
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton ||
        (event->button() == Qt::LeftButton && event->modifiers() == Qt::ShiftModifier)) {
        d->drag = Private::Drag::Pan;
        d->dragX = event->pos().x();
    } else if (event->button() == Qt::LeftButton) {
        d->press(event->pos());
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const int x = event->pos().x();
    if (d->drag == Private::Drag::Cursor)
        d->scrub(x);
    else if (d->drag == Private::Drag::Pan)
        d->setZoom(panned(scale(), std::exchange(d->dragX, x) - x));
}

void TimelineView::mouseReleaseEvent(QMouseEvent*) {
    d->drag = Private::Drag::None;
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    const LaneBar* found = d->currentLanes().barAt(event->pos());
    if (!found) {
        fit();
        return;
    }
    const int64_t length = std::max(found->bar.endNs - found->bar.beginNs, kShortestSpanNs);
    d->setZoom({found->bar.beginNs - length / 10, length + length / 5, scale().width});
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->position().x() < d->area().left())
        d->down->setValue(d->down->value() - turn.y() / 4);
    else if (event->modifiers() & Qt::ShiftModifier || std::abs(turn.x()) > std::abs(turn.y()))
        d->setZoom(panned(scale(), -(turn.x() + turn.y())));
    else
        d->zoomBy(std::pow(kZoomStep, turn.y() / 120.0), qRound(event->position().x()));
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const bool shifted = event->modifiers() & Qt::ShiftModifier;
    switch (event->key()) {
    case Qt::Key_Left:
        return shifted ? d->setZoom(panned(scale(), -scale().width / 8)) : d->model.stepBack();
    case Qt::Key_Right:
        return shifted ? d->setZoom(panned(scale(), scale().width / 8)) : d->model.stepForward();
    case Qt::Key_Up:
        return d->selectLane(-1);
    case Qt::Key_Down:
        return d->selectLane(1);
    case Qt::Key_Home:
        return d->model.goToFirst();
    case Qt::Key_End:
        d->model.followNewest();
        return d->reveal(0.5);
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
        d->press(event->pos());
        d->drag = Private::Drag::None;
    }
    QMenu* menu = newPopup(this);
    menu->addAction(tr("Restart here"), this, &TimelineView::restartRequested)
        ->setEnabled(d->model.cursorTop() != kNone);
    menu->addAction(tr("Go to the newest moment"), &d->model, &ViewModel::followNewest)
        ->setEnabled(!d->model.isFollowing());
    menu->addSeparator();
    menu->addAction(tr("Zoom in"), this, &TimelineView::zoomIn);
    menu->addAction(tr("Zoom out"), this, &TimelineView::zoomOut)->setEnabled(d->zoom.has_value());
    menu->addAction(tr("Show all"), this, &TimelineView::fit)->setEnabled(d->zoom.has_value());
    menu->popup(event->globalPos());
}

} // namespace inspector
