// The timeline: a lane for each machine, each visit a bar at its depth, and the cursor.
#pragma once

#include "gui/panels/timeline/timeline_lanes.h"

#include <QScrollBar>

namespace inspector {

class TimelineView : public QWidget {
    Q_OBJECT
public:
    explicit TimelineView(ViewModel& model);

    /// Shows the whole history, also as it grows.
    void fit() { setZoom(whole()); }
    void zoomIn() { zoomBy(kZoomStep); }
    void zoomOut() { zoomBy(1 / kZoomStep); }

    /// The time shown, over the width of the lanes.
    TimeScale scale() const { return m_zoom ? clampedTo(*m_zoom, whole()) : whole(); }
    /// Those in view, laid out anew if they are out of date.
    const Lanes& currentLanes();

    QSize sizeHint() const override { return {800, fontMetrics().height() * 9}; }
    QSize minimumSizeHint() const override { return {300, fontMetrics().height() * 5}; }

signals:
    /// The cursor is already at the moment meant.
    void restartRequested();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { invalidate(); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent*) override { m_drag = Drag::None; }
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    static constexpr double kZoomStep = 1.5;

    QRect area() const { return rect().marginsRemoved(m_margins); }
    TimeScale whole() const;
    LaneViewport viewport() const { return {scale(), area(), m_down->value(), font()}; }
    int xOf(int64_t timeNs) const;
    void invalidate();
    void setZoom(const TimeScale& asked);
    void zoomBy(double factor, std::optional<int> x = {});
    void reveal(double fraction);
    void advance();
    void placeScrollBars();
    void paintCursor(QPainter& painter);
    void press(QPoint point);
    void scrub(int x);
    void selectLane(int step);

    ViewModel& m_model;
    QScrollBar* m_across = new QScrollBar(Qt::Horizontal, this);
    QScrollBar* m_down = new QScrollBar(Qt::Vertical, this);
    /// Nothing while the whole history is shown.
    std::optional<TimeScale> m_zoom;
    std::vector<Index> m_depths;
    /// Around the lanes. Measuring them is too slow to do with every snapshot.
    QMargins m_margins;
    /// The lanes and their picture, without the cursor, and the time up to which they go.
    Lanes m_lanes;
    QPixmap m_picture;
    int64_t m_pictureNowNs = 0;
    TimeScale m_pictureScale;
    /// The part of the picture that is out of date.
    QRect m_dirty;
    /// When it changes, its lane is scrolled into view.
    Index m_selectedMachine = kNone;
    bool m_revealLane = false;
    /// History::now as of the last advance().
    int64_t m_lastNowNs = 0;
    enum class Drag : uint8_t { None, Cursor, Pan } m_drag = Drag::None;
    int m_dragX = 0;
};

} // namespace inspector
