// Decides which changes of watched values go into a ring, so that their rate is bounded and those that change
// all the time do not overwrite the history of the others.
#pragma once

#include "journal/layout.h"

#include <algorithm>

namespace statescope::hook {

/// How one value has been changing.
struct ValuePace {
    /// Its changes in a row that each came soon after the one before.
    uint8_t streak = 0;
    int64_t lastBeat = INT64_MIN / 2;
    int64_t nextSampleBeat = 0;
};

class ValueBudget {
public:
    /// About two to a frame. Frames and time both count, since a game need not tick, or may run unpaced.
    static int64_t beatOf(format::Stamp at) { return at.frame + (at.timeNs >> 24); }

    /// Whether the value that a change at `beat` replaces had lasted a while.
    static bool hasSettled(const ValuePace& pace, int64_t beat) {
        return beat - pace.lastBeat > kSettleBeats;
    }

    /// The ring for a change; RingCount if it is left out.
    journal::RingIndex ringFor(ValuePace& pace, int64_t beat) {
        pace.streak =
            hasSettled(pace, beat) ? 0 : static_cast<uint8_t>(std::min(pace.streak + 1, kBusyStreak));
        pace.lastBeat = beat;
        if (pace.streak < kBusyStreak && takeRare(beat))
            return journal::ValueRing;
        if (beat < pace.nextSampleBeat)
            return journal::RingCount;
        // The more values are waiting for their turn, the longer each one waits.
        m_sampleClock = std::max(m_sampleClock, beat * kPerBeat) + 1;
        pace.nextSampleBeat = (m_sampleClock - kSampleBurst) / kPerBeat;
        return journal::SampleRing;
    }

    /// Whether there is room for one more change in the ValueRing.
    bool takeRare(int64_t beat) {
        m_rareClock = std::max(m_rareClock, beat * kPerBeat);
        if (m_rareClock - beat * kPerBeat >= kRareBurst)
            return false;
        ++m_rareClock;
        return true;
    }

private:
    static constexpr int64_t kSettleBeats = 8;
    static constexpr int kBusyStreak = 2;
    /// Each ring takes this many changes a beat in the long run, and its burst at once.
    static constexpr int64_t kPerBeat = 2;
    static constexpr int64_t kRareBurst = 1024;
    static constexpr int64_t kSampleBurst = 256;

    int64_t m_rareClock = 0;
    int64_t m_sampleClock = 0;
};

} // namespace statescope::hook
