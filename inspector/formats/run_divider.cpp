#include "formats/run_divider.h"

#include "formats/recording.h"

#include <utility>

namespace inspector {
namespace {

constexpr uint64_t kRunsNamed = 20;
/// Threads print their lines a little out of order.
constexpr int64_t kSlackNs = 1'000'000'000;

int64_t cappedSum(int64_t first, int64_t second) {
    return first + std::min(second, INT64_MAX - first);
}

std::string goesBackText(const char* what, uint64_t line) {
    return std::string("The ") + what + " goes back in line " + std::to_string(line);
}

} // namespace

void RunDivider::Axis::restart(int64_t value, int64_t step) {
    if (value != kUnknown && value < latest)
        offset = cappedSum(cappedSum(offset, latest - value), step);
    if (value != kUnknown)
        first = latest = value;
}

int64_t RunDivider::Axis::moved(int64_t value) {
    if (value == kUnknown)
        return kUnknown;
    first = first == kUnknown ? value : std::min(first, value);
    latest = std::max(latest, value);
    return cappedSum(value, offset);
}

bool RunDivider::beginsRun(format::Stamp at, format::Stamp& last, bool isOnFirstStack, uint64_t line,
                           std::string& records) {
    const bool timeIsBack = at.timeNs != kUnknown && at.timeNs < last.timeNs;
    const bool frameIsBack = at.frame != kUnknown && at.frame < last.frame;
    const bool isAtStart =
        (at.timeNs == kUnknown || (timeIsBack && m_time.isNearerStart(at.timeNs, last.timeNs))) &&
        (at.frame == kUnknown || (frameIsBack && m_frame.isNearerStart(at.frame, last.frame)));
    last = {at.timeNs == kUnknown ? last.timeNs : at.timeNs, at.frame == kUnknown ? last.frame : at.frame};
    if (!timeIsBack && !frameIsBack)
        return false;

    const char* const what = timeIsBack ? "time" : "frame number";
    if (!isAtStart && !isOnFirstStack) {
        noteStepBack(what, line, records);
        return false;
    }
    if (++m_runsBegun <= kRunsNamed) {
        appendNote(goesBackText(what, line) +
                       ", so another run seems to begin there. Every instance starts afresh, and times and "
                       "frames are counted on." +
                       (m_runsBegun == kRunsNamed ? " Later runs get no note." : ""),
                   records);
    }
    m_time.restart(at.timeNs, 0);
    m_frame.restart(at.frame, 1);
    return true;
}

void RunDivider::compareInstances(format::Stamp at, int64_t& latestNs, uint64_t line, std::string& records) {
    if (at.timeNs != kUnknown && at.timeNs < latestNs - kSlackNs)
        noteStepBack("time", line, records);
    latestNs = std::max(latestNs, at.timeNs);
}

void RunDivider::noteStepBack(const char* what, uint64_t line, std::string& records) {
    if (!std::exchange(m_wentBack, true))
        appendNote(goesBackText(what, line) +
                       ". It is read as the same run, so lengths of time there may be wrong.",
                   records);
}

format::Stamp RunDivider::moved(format::Stamp at) {
    return {m_time.moved(at.timeNs), m_frame.moved(at.frame)};
}

} // namespace inspector
