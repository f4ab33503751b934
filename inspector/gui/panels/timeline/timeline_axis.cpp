#include "gui/panels/timeline/timeline_axis.h"

#include "history/measured_bars.h"

#include <cmath>

namespace inspector {
namespace {

constexpr int64_t kLastFrame = kMaxNs / kFrameNs;

int64_t placeOfFrame(int64_t frame) {
    return std::clamp<int64_t>(frame, 0, kLastFrame) * kFrameNs;
}

When firstMoment(const History& history) {
    When first{{0, history.startNs}, history.transitions().empty() ? 0 : history.transition(0).frame};
    if (!history.instances().empty() && !history.instance(0).resets.empty()) {
        if (const int64_t opened = history.instance(0).resets[0].at.frame; opened != kUnknown)
            first.frame = std::min(first.frame, opened);
    }
    return first;
}

/// The last moment on record that passes the test and the first that does not, or else the history's ends.
template <class Test>
std::pair<When, When> momentsAround(const History& history, Test isEarly) {
    When before = firstMoment(history);
    When after = history.now;
    const auto narrow = [&](const When& at) {
        const auto order = [](const When& when) { return std::pair(when.timeNs, when.frame); };
        if (at.frame != kUnknown && isEarly(at) && order(at) > order(before))
            before = at;
        else if (at.frame != kUnknown && !isEarly(at) && order(at) < order(after))
            after = at;
    };
    const Index made = history.transitions().countWhile([&](const Transition& transition) {
        return isEarly(When{{0, transition.timeNs}, transition.frame});
    });
    const Index sampled = history.dispatches().countWhile([&](const Dispatch& d) { return isEarly(d.at); });
    for (const Index back : {0, 1}) {
        if (made - back < history.transitions().size())
            narrow(whenOf(history, made - back));
        if (sampled - back < history.dispatches().size())
            narrow(history.dispatch(sampled - back).at);
    }
    return {before, after};
}

/// Lies between `low` and `high` as `at` does between `from` and `to`.
int64_t interpolated(int64_t at, int64_t from, int64_t to, int64_t low, int64_t high) {
    if (at >= to)
        return high;
    const double share = at <= from ? 0 : static_cast<double>(at - from) / static_cast<double>(to - from);
    return low + std::llround(share * static_cast<double>(high - low));
}

int64_t timeBetween(const std::pair<When, When>& around, int64_t frame) {
    const auto& [before, after] = around;
    return interpolated(frame, before.frame, after.frame, before.timeNs, after.timeNs);
}

int64_t placeBetween(const std::pair<When, When>& around, int64_t timeNs) {
    const auto& [before, after] = around;
    return placeOfFrame(interpolated(timeNs, before.timeNs, after.timeNs, before.frame, after.frame));
}

} // namespace

bool hasFrameAxis(const History& history) {
    constexpr uint64_t kSamples = 64;
    if (history.clock != Clock::Time || history.now.frame <= firstMoment(history).frame)
        return false;
    const uint64_t count = history.transitions().size();
    int64_t last = 0;
    for (uint64_t sample = 0; sample <= kSamples && count > 0; ++sample) {
        const int64_t frame = history.transition((count - 1) * sample / kSamples).frame;
        if (frame < last)
            return false;
        last = frame;
    }
    return true;
}

bool isBetterInFrames(const History& history) {
    constexpr int64_t kFewestFrames = 100;
    constexpr int64_t kShortestPlayedFrameNs = 2'000'000;
    const int64_t frames = history.now.frame - firstMoment(history).frame;
    return frames >= (history.ending == Ending::Running ? kFewestFrames : 1) &&
           (history.now.timeNs - history.startNs) / frames < kShortestPlayedFrameNs && hasFrameAxis(history);
}

int64_t TimelineAxis::start() const {
    return m_inFrames ? placeOfFrame(firstMoment(*m_history).frame) : m_history->startNs;
}

int64_t TimelineAxis::placeOf(const When& when) const {
    return m_inFrames && when.frame != kUnknown ? placeOfFrame(when.frame) : placeOfTime(when.timeNs);
}

int64_t TimelineAxis::placeOfTime(int64_t timeNs) const {
    if (!m_inFrames)
        return timeNs;
    return placeBetween(momentsAround(*m_history, [=](const When& at) { return at.timeNs <= timeNs; }),
                        timeNs);
}

int64_t TimelineAxis::frameAt(int64_t place) const {
    return (std::max(std::min(place, end()), start()) + kFrameNs / 2) / kFrameNs;
}

When TimelineAxis::momentAt(int64_t place) const {
    if (!m_inFrames)
        return inspector::momentAt(*m_history, std::max(place, start()));
    const int64_t frame = frameAt(place);
    const Index position =
        m_history->transitions().countWhile([=](const Transition& made) { return made.frame <= frame; });
    const auto around = momentsAround(*m_history, [=](const When& at) { return at.frame <= frame; });
    return {{position, timeBetween(around, frame)}, frame};
}

TimeRange TimelineAxis::timesOf(const TimeRange& places) const {
    if (!m_inFrames)
        return places;
    const int64_t first = frameAt(places.fromNs);
    return {timeBetween(momentsAround(*m_history, [=](const When& at) { return at.frame < first; }), first),
            momentAt(places.toNs).timeNs};
}

TimeRange TimelineAxis::placesOf(const TimeRange& times) const {
    if (!m_inFrames)
        return times;
    const auto around = momentsAround(*m_history, [&](const When& at) { return at.timeNs < times.fromNs; });
    return {placeBetween(around, times.fromNs), placeOfTime(times.toNs)};
}

std::vector<Bar> TimelineAxis::bars(Index instance, int64_t from, int64_t to, int64_t resolution) const {
    return barsAlong(*m_history, instance, from, to, resolution,
                     [this](const When& when) { return placeOf(when); });
}

} // namespace inspector
