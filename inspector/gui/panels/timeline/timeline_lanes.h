// What the timeline shows of a range of time: where its lanes, bars and marks go, and their painting.
#pragma once

#include "analysis/findings.h"
#include "gui/panels/timeline/time_scale.h"
#include "history/queries.h"

#include <QFont>
#include <QRect>

class QPainter;

namespace inspector {

class ViewModel;

struct LaneBar {
    Bar bar;
    QRectF box;
};

/// A finding's occurrence, or else a forced transition.
struct LaneMark {
    /// Into the view model's findings, or kNone.
    Index finding = kNone;
    Occurrence at;
    QPointF centre;
};

struct Lane {
    Index machine = kNone;
    Index instance = kNone;
    /// As wide as the time scale. The marks have a strip of their own at its foot.
    QRect box;
    int rowHeight = 0;
    std::vector<LaneBar> bars;
    std::vector<LaneMark> marks;
};

struct LaneViewport {
    TimeScale scale;
    /// Under the ruler, and right of the machines' names.
    QRect area;
    /// How far the lanes are scrolled up.
    int scrolled = 0;
    QFont font;
};

struct Lanes {
    /// Only those in view.
    std::vector<Lane> lanes;
    /// Of all, in view or not.
    int height = 0;
    /// The top and height of the selected machine's lane among all of them.
    QRect selected;

    const Lane* laneAt(int y) const;
    /// Each gives null if there is none near.
    const LaneBar* barAt(QPoint point) const;
    const LaneMark* markAt(QPoint point) const;
};

/// Where the lanes do not all fit, each but the selected one is folded to a row of topmost states.
/// The work is bounded by the pixels in view. `depths` holds the deepest stack yet seen of each machine: it
/// only grows, so that the lanes stand still while the user pans.
Lanes layOutLanes(const ViewModel& model, const LaneViewport& viewport, std::vector<Index>& depths);
struct RulerLabel {
    QString text;
    /// Its left side is the tick.
    QRect box;
};
QFont rulerFont(const QFont& font);
std::vector<RulerLabel> rulerLabels(Clock clock, const LaneViewport& viewport);

/// The width that the machines' names need; 0 for a single machine with a single instance.
int namesWidth(const History& history, const QFont& font);
/// With the ruler above `viewport.area` and the names left of it; not the cursor.
void paintLanes(QPainter& painter, const Lanes& lanes, const ViewModel& model, const LaneViewport& viewport,
                const QRect& dirty);
QString toolTipAt(const Lanes& lanes, const ViewModel& model, const LaneViewport& viewport, QPoint point);

} // namespace inspector
