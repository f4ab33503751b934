// What the words of a JournalCursor mean. The first six are as in release 0.1.0, whose clients read the
// journal on from the cursor of a later hook.
#pragma once

#include "journal/layout.h"

namespace statescope::journal {

enum CursorWord {
    DefinitionsWord = kFirstRingCount,
    GapEndWord,
    BehindWord,
    FirstLaterRingWord,
    /// The sequence of the last entry that was taken from the current area.
    CurrentWord = FirstLaterRingWord + RingCount - kFirstRingCount
};

static_assert(CurrentWord < sizeof(format::JournalCursor) / sizeof(uint64_t));

/// The word that has the position in a ring.
constexpr int wordOfRing(int ring) {
    return ring < kFirstRingCount ? ring : FirstLaterRingWord + ring - kFirstRingCount;
}

} // namespace statescope::journal
