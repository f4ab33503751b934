// Puts a stream's stamps on a history's time axis, which exists for every source and never runs backward.
#pragma once

#include "history/history.h"

namespace inspector {

class HistoryClock {
public:
    explicit HistoryClock(History& history) : m_history(history) {}

    /// Text has no session start to count from, and may give times since 1970 or none at all.
    void expectText() { m_fromText = true; }
    bool isFromText() const { return m_fromText; }

    /// Moves the history's `now` on to a stamp, and returns that moment.
    When advance(format::Stamp stamp) {
        constexpr int64_t kDayNs = 86'400 * kStepNs;
        constexpr int64_t kMaxFrame = (int64_t{1} << 47) - 1;
        When& now = m_history.now;
        const int64_t frame = std::clamp(stamp.frame, kUnknown, kMaxFrame);
        if (stamp.timeNs >= 0) {
            if (m_fromText && m_history.clock != Clock::Time && stamp.timeNs > kDayNs)
                m_originNs = stamp.timeNs - now.timeNs;
            m_history.clock = Clock::Time;
            now.timeNs = std::clamp(stamp.timeNs - m_originNs, now.timeNs, kMaxNs);
        } else if (frame != kUnknown && m_history.clock != Clock::Time) {
            m_history.clock = Clock::Frames;
            now.timeNs = std::max(now.timeNs, std::min(frame, kMaxNs / kFrameNs) * kFrameNs);
        }
        if (m_fromText && m_history.transitions().empty() && !m_startIsFixed)
            m_history.startNs = now.timeNs;
        now.frame = std::max(now.frame, frame);
        return {{now.position, now.timeNs}, frame};
    }

    /// The same for a log line, an input or a gap, which a text's history must not begin after.
    When advanceWithin(format::Stamp stamp) {
        const When at = advance(stamp);
        m_startIsFixed = m_startIsFixed || stamp.timeNs >= 0 || stamp.frame >= 0;
        return at;
    }

    /// For a value or a detail, which a journal may give long after it was set: the moment that it had then.
    When placeOf(format::Stamp stamp) {
        if (m_fromText || stamp.timeNs < 0 || stamp.timeNs >= m_history.now.timeNs)
            return advance(stamp);
        const Index position = m_history.transitions().countWhile(
            [&](const Transition& transition) { return transition.timeNs <= stamp.timeNs; });
        return {{position, stamp.timeNs}, std::clamp(stamp.frame, kUnknown, m_history.now.frame)};
    }

    /// For a log line or an input. One that has outlived the transitions around it keeps its own time.
    When placeOfLine(format::Stamp stamp) {
        When at = advanceWithin(stamp);
        if (isBeforeGap(stamp) && m_history.gaps().back().at.position == at.position) {
            const int64_t lastNs = m_history.log().empty() ? 0 : m_history.log().back().at.timeNs;
            at.timeNs = std::max({stamp.timeNs, lastNs, m_history.gaps().back().fromNs});
        }
        return at;
    }

    /// Whether the stamp is from the time that the last Gap lost, or earlier.
    bool isBeforeGap(format::Stamp stamp) const {
        return !m_fromText && stamp.timeNs >= 0 && !m_history.gaps().empty() &&
               stamp.timeNs <= m_history.gaps().back().at.timeNs;
    }

    /// A transition has just been appended.
    void countTransition() {
        m_history.now.position = m_history.transitions().size();
        if (m_history.clock == Clock::Order)
            addNs(m_history.now.timeNs, kStepNs);
    }

private:
    History& m_history;
    bool m_fromText = false;
    bool m_startIsFixed = false;
    int64_t m_originNs = 0;
};

} // namespace inspector
