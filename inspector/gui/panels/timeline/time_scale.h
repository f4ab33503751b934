// The timeline's arithmetic: between times and pixels, zooming, panning and the ruler's ticks.
#pragma once

#include "history/history.h"

namespace inspector {

/// A range of time, drawn over a width. Neither the span nor the width is ever 0.
struct TimeScale {
    int64_t fromNs = 0;
    int64_t spanNs = 1;
    double width = 1;

    int64_t toNs() const { return fromNs + spanNs; }
    bool operator==(const TimeScale&) const = default;
};

/// As far as the timeline zooms in.
constexpr int64_t kShortestSpanNs = 1000;

double pixelOf(const TimeScale& scale, int64_t timeNs);
int64_t timeOf(const TimeScale& scale, double pixel);
/// At least 1.
int64_t nsPerPixel(const TimeScale& scale);

/// Shows all of a history and a margin. The span of a growing one rises in steps, so that its bars stand
/// still in between.
TimeScale wholeScale(int64_t startNs, int64_t endNs, bool growing, double width);
/// Moves and shortens a scale until it lies within `whole`.
TimeScale clampedTo(TimeScale scale, const TimeScale& whole);
/// A factor above 1 zooms in. The time under `pixel` stays there.
TimeScale zoomed(const TimeScale& scale, double factor, double pixel);
/// A positive distance shows later times.
TimeScale panned(const TimeScale& scale, double pixels);
/// The same scale if it shows the time; else one of the same span with the time at `fraction` of the width.
TimeScale scrolledTo(const TimeScale& scale, int64_t timeNs, double fraction);

struct Tick {
    int64_t timeNs = 0;
    std::string label;
};
/// Round times, frames or steps, at least `spacing` pixels apart.
std::vector<Tick> ticksOf(const TimeScale& scale, Clock clock, double spacing);

} // namespace inspector
