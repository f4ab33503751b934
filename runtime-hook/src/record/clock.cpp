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

    // The rate is measured over the whole session, and trusted for a small part of that.
    const auto elapsedNs = static_cast<double>(systemNs - m_startNs);
    const auto elapsedCounts = static_cast<double>(static_cast<int64_t>(m_anchorCount - m_startCount));
    m_trustedCounts = 0;
    if (elapsedNs > 1e5 && elapsedCounts > elapsedNs / 1e3) {
        const double rate = elapsedNs / elapsedCounts;
        m_nsPerCount = static_cast<uint64_t>(rate * (1 << kFractionBits));
        m_trustedCounts = static_cast<uint64_t>((elapsedNs < 16e6 ? elapsedNs / 16 : 1e6) / rate);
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
