// The timeline: a lane for each machine, each visit a bar at its depth, the log, the cursor and the selected
// range.
#pragma once

#include "gui/panels/timeline/log_lane.h"
#include "gui/panels/timeline/timeline_lanes.h"

#include <QScrollBar>
#include <QToolButton>

class QMenu;

namespace inspector {

class TimelineView : public QWidget {
    Q_OBJECT
public:
    explicit TimelineView(ViewModel& model);

    /// Shows the whole history, also as it grows.
    void fit() { setZoom(whole()); }
    void zoomIn() { zoomBy(kZoomStep); }
    void zoomOut() { zoomBy(1 / kZoomStep); }

    /// Until the user chooses, it is frames where the history's times say nothing.
    bool isInFrames() const { return m_inFrames; }
    void setInFrames(bool inFrames);

    /// The part of the axis that is shown, over the width of the lanes.
    TimeScale scale() const { return m_zoom ? clampedTo(*m_zoom, whole()) : whole(); }
    /// Those in view, laid out anew if they are out of date.
    const Lanes& currentLanes();
    const LogLane& currentLog() {
        currentLanes();
        return m_log;
    }

    QSize sizeHint() const override { return {800, fontMetrics().height() * 9}; }
    QSize minimumSizeHint() const override { return {300, fontMetrics().height() * 5}; }
    /// Whether its menu offers to restart the game.
    void setRestartable(bool restartable) { m_restartable = restartable; }

signals:
    /// The cursor is already at the moment meant.
    void restartRequested();
    /// To edit the note at the cursor.
    void noteRequested();
    /// To save the selected range as a recording.
    void rangeSavingRequested();
    /// Its menu is about to open, with the cursor at the place meant. `visit` is the bar there, or kNone.
    void menuOpening(QMenu* menu, inspector::Index visit);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { invalidate(); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    static constexpr double kZoomStep = 1.5;

    static constexpr int kMargin = 12;

    QRect area() const { return rect().marginsRemoved(m_margins); }
    QRect logArea() const { return {area().left(), area().bottom() + 1, area().width(), m_logHeight}; }
    TimeScale whole() const;
    TimelineAxis axis() const { return {*m_model.history(), m_inFrames}; }
    LaneViewport viewport() const {
        return {axis(), scale(), area(), m_down->value(), font(), m_namesWidth > 0};
    }
    int xOf(int64_t place) const;
    int64_t placeAt(int x) const { return timeOf(scale(), x - area().left()); }
    int64_t cursorPlace() const { return axis().placeOf(m_model.cursor()); }
    /// In places: the one being dragged out, else the model's.
    std::optional<TimeRange> shownRange() const;
    void buildButtons();
    void followModel();
    void chooseAxis();
    void placeButtons();
    void zoomTo(const TimeRange& places);
    void invalidate();
    void invalidateLog();
    void setZoom(const TimeScale& asked);
    void zoomBy(double factor, std::optional<int> x = {});
    void reveal(double fraction);
    void advance();
    void placeScrollBars();
    /// So that no stub of one shows beside what covers it.
    void eraseLabelsUnder(QPainter& painter, const QRect& cover);
    void paintCursor(QPainter& painter);
    /// Returns whether there was a mark.
    bool goToMarkAt(QPoint point);
    const LaneBar* barAt(QPoint point);
    void selectLaneAt(QPoint point);
    /// If an end of the range is near, the other one.
    std::optional<int64_t> anchorNear(int x) const;
    bool isOnCursor(int x) const;
    void dragRange(int x);
    void endRangeAtCursor(bool isStart);
    void addRangeActions(QMenu* menu, const LaneBar* bar);
    void scrub(int x);
    void selectLane(int step);

    ViewModel& m_model;
    bool m_restartable = true;
    QScrollBar* m_across = new QScrollBar(Qt::Horizontal, this);
    QScrollBar* m_down = new QScrollBar(Qt::Vertical, this);
    QToolButton* m_axisButton = new QToolButton(this);
    QToolButton* m_rangeButton = new QToolButton(this);
    std::optional<bool> m_framesChosen;
    bool m_inFrames = false;
    /// Nothing while the whole history is shown.
    std::optional<TimeScale> m_zoom;
    std::vector<Index> m_depths;
    /// Around the lanes. Measuring them is too slow to do with every snapshot.
    QMargins m_margins;
    /// It only grows, so that the lanes stand still while the user goes through instances.
    int m_namesWidth = 0;
    /// The lanes and their picture, without the cursor, and the place up to which they go.
    Lanes m_lanes;
    LogLane m_log;
    int m_logHeight = 0;
    QPixmap m_picture;
    int64_t m_pictureNowNs = 0;
    TimeScale m_pictureScale;
    /// The part of the picture that is out of date.
    QRect m_dirty;
    /// When it changes, its lane is scrolled into view.
    Index m_selectedMachine = kNone;
    bool m_revealLane = false;
    /// The axis's end as of the last advance().
    int64_t m_lastNowNs = 0;
    /// A press on the lanes is a Click until the pointer moves.
    enum class Drag : uint8_t { None, Click, Range, Cursor, Pan } m_drag = Drag::None;
    int m_dragX = 0;
    /// The places where the range being dragged out began and where it is now.
    int64_t m_anchor = 0;
    int64_t m_reach = 0;
};

} // namespace inspector
