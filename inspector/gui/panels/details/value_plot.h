// A small plot of a watched number over the whole history, or the selected range, with the cursor.
#pragma once

#include "gui/panels/details/value_extremes.h"
#include "gui/panels/timeline/time_scale.h"
#include "gui/panels/timeline/timeline_axis.h"

#include <QWidget>

namespace inspector {

class ValuePlot : public QWidget {
    Q_OBJECT
public:
    explicit ValuePlot(ViewModel& model, QWidget* parent = nullptr);

    /// A series of the model's history. Unless it is a later state of the one shown, call clear() first.
    /// The plot hides itself if there is no number to show.
    void setSeries(const WatchSeries& series);
    void clear();

    /// What it shows at each pixel from the left, once it has read all samples.
    const std::vector<Extremes>& columns();
    QRect area() const;
    QSize sizeHint() const override { return {200, fontMetrics().height() * 5}; }
    QSize minimumSizeHint() const override { return {100, fontMetrics().height() * 4}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { m_columns.clear(); }
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void catchUp();
    TimelineAxis axis() const { return {*m_model.history(), m_inFrames}; }
    When momentAt(int x) const;
    void paintColumns(QPainter& painter, const Extremes& all);
    void paintBounds(QPainter& painter, const Extremes& all);

    ViewModel& m_model;
    WatchSeries m_series;
    ValueExtremes m_extremes;
    bool m_caughtUp = false;
    QTimer m_timer;
    bool m_inFrames = false;
    /// Empty while they are out of date. The scale is theirs.
    std::vector<Extremes> m_columns;
    TimeScale m_scale;
};

} // namespace inspector
