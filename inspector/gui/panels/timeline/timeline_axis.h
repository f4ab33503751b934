// What the timeline's width stands for: the history's own times, or its frames, evenly spaced.
#pragma once

#include "gui/panels/view_model.h"

namespace inspector {

/// It has real times, and frame numbers that rise.
bool hasFrameAxis(const History& history);
/// Its frames came much faster than anyone plays, as in a test run.
bool isBetterInFrames(const History& history);

/// A place on the axis is a time, or a frame number times kFrameNs. The history must outlive it.
class TimelineAxis {
public:
    TimelineAxis(const History& history, bool inFrames) : m_history(&history), m_inFrames(inFrames) {}

    /// How to word a place.
    Clock clock() const { return m_inFrames ? Clock::Frames : m_history->clock; }
    int64_t start() const;
    int64_t end() const { return placeOf(m_history->now); }

    int64_t placeOf(const When& when) const;
    /// Between the moments whose frame is on record, frames are taken to be equally long.
    int64_t placeOfTime(int64_t timeNs) const;
    When momentAt(int64_t place) const;
    /// The time between two places, and the places of a time's ends.
    TimeRange timesOf(const TimeRange& places) const;
    TimeRange placesOf(const TimeRange& times) const;

    /// As barsBetween(), in places.
    std::vector<Bar> bars(Index instance, int64_t from, int64_t to, int64_t resolution) const;

private:
    int64_t frameAt(int64_t place) const;

    const History* m_history;
    bool m_inFrames;
};

} // namespace inspector
