// The timeline: a lane for each machine, each visit a bar at its depth, and the cursor.
#pragma once

#include "gui/panels/timeline/time_scale.h"

#include <QWidget>

#include <memory>

namespace inspector {

class ViewModel;

class TimelineView : public QWidget {
    Q_OBJECT
public:
    explicit TimelineView(ViewModel& model, QWidget* parent = nullptr);
    ~TimelineView() override;

    /// Shows the whole history, also as it grows.
    void fit();
    void zoomIn();
    void zoomOut();

    /// The time shown, over the width of the lanes.
    TimeScale scale() const;
    /// Where a machine's bars are painted; empty while its lane is out of view.
    QRect laneRect(Index machine) const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    /// The cursor is already at the moment meant.
    void restartRequested();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
