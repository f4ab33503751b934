// What the timeline shows of a range of time: where its lanes, bars and marks go.
#pragma once

#include "analysis/findings.h"
#include "gui/panels/timeline/time_scale.h"
#include "gui/panels/timeline/timeline_axis.h"
#include "words/machine_text.h"

#include <QFont>
#include <QRect>

namespace inspector {

struct LaneBar {
    /// Its ends are places on the axis, and its depth is its row.
    Bar bar;
    QRectF box;
    /// It is too narrow for a gap, and would run into the bar before it.
    bool shaded = false;
};

/// A finding's occurrence, or else a forced transition.
struct LaneMark {
    /// Into the view model's findings, or kNone.
    Index finding = kNone;
    Occurrence at;
    QPointF centre;
};

struct Lane : ListedMachine {
    Index instance = kNone;
    /// As wide as the time scale. The marks have a strip of their own at its foot.
    QRect box;
    int rowHeight = 0;
    /// The state of each row of a set, unless it is folded.
    std::vector<Index> members;
    std::vector<LaneBar> bars;
    std::vector<LaneMark> marks;
};

struct LaneViewport {
    TimelineAxis axis;
    TimeScale scale;
    /// Under the ruler, and right of the machines' names.
    QRect area;
    /// How far the lanes are scrolled up.
    int scrolled = 0;
    QFont font;
    bool named = false;
};
/// Places far out of view are put just outside it.
double xOf(const LaneViewport& viewport, int64_t place);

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

/// The states of a set that have been open, by name; none for any other machine.
std::vector<Index> membersOf(const History& history, Index machine);

/// Where the lanes do not all fit, each but the selected one is folded to a row of topmost states.
/// The work is bounded by the pixels in view. `depths` holds the deepest stack yet seen of each machine: it
/// only grows, so that the lanes stand still while the user pans.
Lanes layOutLanes(const ViewModel& model, const LaneViewport& viewport, std::vector<Index>& depths);

} // namespace inspector
