// Reading the system's clock, and freezing the session's.
#include "src/record/clock.h"

namespace statescope::hook {

void Clock::start() {
    m_zeroNs = m_measuredFromNs = m_readNs();
    m_measuredFromCount = platform::cpuCounter();
}

STATESCOPE_EVERY_FRAME int64_t Clock::readSystemClock() {
    if (m_freezes > 0)
        return m_latest;
    const int64_t systemNs = m_readNs();
    m_anchorCount = platform::cpuCounter();
    m_anchorNs = systemNs - m_zeroNs;
    if (m_readNs == platform::monotonicNs)
        measureRate(systemNs);
    m_trustedCounts = m_countsToTrust;
    return m_latest = m_anchorNs > m_latest ? m_anchorNs : m_latest;
}

/// The counter runs on through a suspend while the system's clock stands still. So a rate is trusted only if
/// two measurements in a row agree on it. In integers, because a floating-point constant would be one more
/// page to wait for in every frame.
STATESCOPE_EVERY_FRAME void Clock::measureRate(int64_t systemNs) {
    constexpr uint64_t kShortestNs = 500'000;
    constexpr uint64_t kTrustedNs = 1'000'000;
    const auto elapsedNs = static_cast<uint64_t>(systemNs - m_measuredFromNs);
    if (elapsedNs < kShortestNs)
        return;
    const uint64_t counts = m_anchorCount - m_measuredFromCount;
    const bool usable = elapsedNs >> (64 - kFractionBits) == 0 && counts > elapsedNs / 1000;
    const uint64_t rate = usable ? (elapsedNs << kFractionBits) / counts : 0;
    const uint64_t change = rate > m_nsPerCount ? rate - m_nsPerCount : m_nsPerCount - rate;
    m_countsToTrust = rate != 0 && change < rate / 128 ? (kTrustedNs << kFractionBits) / rate : 0;
    m_nsPerCount = rate;
    m_measuredFromNs = systemNs;
    m_measuredFromCount = m_anchorCount;
}

void Clock::freeze() {
    now();
    ++m_freezes;
    m_trustedCounts = 0;
}

void Clock::thaw() {
    if (--m_freezes == 0)
        m_zeroNs = m_readNs() - m_latest;
}

} // namespace statescope::hook
