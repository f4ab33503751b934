// Reading the system's clock, and freezing the session's.
#include "src/record/clock.h"

namespace statescope::hook {

void Clock::start() {
    m_zeroNs = m_startNs = platform::monotonicNs();
    m_startCount = platform::cpuCounter();
}

STATESCOPE_EVERY_FRAME int64_t Clock::readSystemClock() {
    if (m_freezes > 0)
        return m_latest;
    const int64_t systemNs = platform::monotonicNs();
    m_anchorCount = platform::cpuCounter();
    m_anchorNs = systemNs - m_zeroNs;

    // The rate is measured over the whole session, and trusted for a small part of that. In integers, because
    // a floating-point constant would be one more page to wait for in every frame.
    auto elapsedNs = static_cast<uint64_t>(systemNs - m_startNs);
    auto elapsedCounts = static_cast<int64_t>(m_anchorCount - m_startCount);
    for (; elapsedNs >> (64 - kFractionBits) != 0; elapsedNs /= 2)
        elapsedCounts /= 2;
    m_trustedCounts = 0;
    if (elapsedNs > 100'000 && elapsedCounts > static_cast<int64_t>(elapsedNs / 1000)) {
        m_nsPerCount = (elapsedNs << kFractionBits) / static_cast<uint64_t>(elapsedCounts);
        const uint64_t trustedNs = elapsedNs < 16'000'000 ? elapsedNs / 16 : 1'000'000;
        m_trustedCounts = m_nsPerCount > 0 ? (trustedNs << kFractionBits) / m_nsPerCount : 0;
    }
    return m_latest = m_anchorNs > m_latest ? m_anchorNs : m_latest;
}

void Clock::freeze() {
    now();
    ++m_freezes;
    m_trustedCounts = 0;
}

void Clock::thaw() {
    if (--m_freezes == 0)
        m_zeroNs = platform::monotonicNs() - m_latest;
}

} // namespace statescope::hook
