// The session's clock: nanoseconds since it began, less those for which it was frozen.
#pragma once

#include "platform/process.h"

namespace statescope::hook {

/// For up to a millisecond after each reading of the system's clock it uses the CPU's counter, which is
/// cheaper. So it needs no calibration at start, and a counter that jumps or drifts does no harm.
class Clock {
public:
    /// Before start(): goes by this clock instead of the system's, and never by the counter.
    void follow(int64_t (*readNs)()) { m_readNs = readNs; }
    void start();

    /// Never goes back.
    int64_t now() {
        int64_t time = 0;
        return tryNow(time) ? time : readSystemClock();
    }

    /// False if the counter alone will not do.
    bool tryNow(int64_t& time) {
        const uint64_t counts = platform::cpuCounter() - m_anchorCount;
        if (counts >= m_trustedCounts)
            return false;
        time = m_anchorNs + static_cast<int64_t>((counts * m_nsPerCount) >> kFractionBits);
        m_latest = time = time > m_latest ? time : m_latest;
        return true;
    }

    /// These nest.
    void freeze();
    void thaw();

private:
    static constexpr int kFractionBits = 24;

    int64_t readSystemClock();
    void measureRate(int64_t systemNs);

    uint64_t m_anchorCount = 0;
    uint64_t m_trustedCounts = 0;
    uint64_t m_nsPerCount = 0;
    int64_t m_anchorNs = 0;
    int64_t m_latest = 0;
    /// The system's time at which ours was 0.
    int64_t m_zeroNs = 0;
    /// Where the current measurement of the counter's rate began.
    int64_t m_measuredFromNs = 0;
    uint64_t m_measuredFromCount = 0;
    /// What `m_trustedCounts` is while the clock is not frozen.
    uint64_t m_countsToTrust = 0;
    int64_t (*m_readNs)() = platform::monotonicNs;
    int m_freezes = 0;
};

} // namespace statescope::hook
