#include "gui/panels/timeline/time_scale.h"

#include "words/labels.h"

#include <cmath>

namespace inspector {
namespace {

constexpr int64_t kSecondNs = 1'000'000'000;
/// Keeps the sum of any two times within 64 bits.
constexpr double kFarthestNs = 4e18;

int64_t rounded(double ns) {
    return std::llround(std::clamp(ns, -kFarthestNs, kFarthestNs));
}

/// The first of 1, 2, 5, 10, 20 and so on, times `unit`, that is no less than `least`.
int64_t roundStep(int64_t unit, int64_t least) {
    for (int64_t power = unit; power < INT64_MAX / 10; power *= 10) {
        for (const int factor : {1, 2, 5}) {
            if (power * factor >= least)
                return power * factor;
        }
    }
    return least;
}

int64_t timeStep(int64_t least) {
    if (least <= 10 * kSecondNs)
        return roundStep(1, least);
    for (const int64_t seconds : {15, 30, 60, 120, 300, 600, 900, 1800}) {
        if (seconds * kSecondNs >= least)
            return seconds * kSecondNs;
    }
    return roundStep(3600 * kSecondNs, least);
}

} // namespace

double pixelOf(const TimeScale& scale, int64_t timeNs) {
    return static_cast<double>(timeNs - scale.fromNs) * scale.width / static_cast<double>(scale.spanNs);
}

int64_t timeOf(const TimeScale& scale, double pixel) {
    return scale.fromNs + rounded(pixel * static_cast<double>(scale.spanNs) / scale.width);
}

int64_t nsPerPixel(const TimeScale& scale) {
    return std::max<int64_t>(1, rounded(static_cast<double>(scale.spanNs) / scale.width));
}

TimeScale wholeScale(int64_t startNs, int64_t endNs, bool growing, double width) {
    const double length = std::max(static_cast<double>(endNs - startNs) * 1.02, double{kShortestSpanNs});
    double span = growing ? 10.0 * kSecondNs : length;
    while (span < length)
        span *= 1.25;
    return {startNs, rounded(span), std::max(width, 1.0)};
}

TimeScale clampedTo(TimeScale scale, const TimeScale& whole) {
    scale.width = whole.width;
    scale.spanNs = std::min(std::max(scale.spanNs, kShortestSpanNs), whole.spanNs);
    scale.fromNs = std::clamp(scale.fromNs, whole.fromNs, whole.toNs() - scale.spanNs);
    return scale;
}

TimeScale zoomed(const TimeScale& scale, double factor, double pixel) {
    const int64_t span = std::max(rounded(static_cast<double>(scale.spanNs) / factor), kShortestSpanNs);
    return {timeOf(scale, pixel) - rounded(pixel * static_cast<double>(span) / scale.width), span,
            scale.width};
}

TimeScale panned(const TimeScale& scale, double pixels) {
    return {timeOf(scale, pixels), scale.spanNs, scale.width};
}

TimeScale scrolledTo(const TimeScale& scale, int64_t timeNs, double fraction) {
    if (timeNs >= scale.fromNs && timeNs <= scale.toNs())
        return scale;
    return {timeNs - rounded(fraction * static_cast<double>(scale.spanNs)), scale.spanNs, scale.width};
}

std::vector<Tick> ticksOf(const TimeScale& scale, Clock clock, double spacing) {
    const int64_t least = std::max<int64_t>(1, timeOf(scale, spacing) - scale.fromNs);
    const int64_t step = clock == Clock::Time     ? timeStep(least)
                         : clock == Clock::Frames ? roundStep(kFrameNs, least)
                                                  : roundStep(kStepNs, least);
    std::vector<Tick> ticks;
    const int64_t last = scale.toNs() / step;
    for (int64_t n = (std::max<int64_t>(scale.fromNs, 0) + step - 1) / step; n <= last; ++n)
        ticks.push_back({n * step, formatTime(n * step, clock, step)});
    return ticks;
}

} // namespace inspector
