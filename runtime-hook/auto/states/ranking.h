// Judges which candidates are the game's machines. Most are not: a table of all screens, a queue of those to
// come, or a pointer to the previous one all look like the real thing at first.
#pragma once

#include "auto/states/candidate.h"

namespace statescope::preload {

struct Ranking {
    /// The best first.
    std::vector<Candidate*> shown;
    /// All the others, the most promising first.
    std::vector<Candidate*> hidden;
};

/// Whether it has behaved so that it is never shown unless the user asks.
bool isUnfit(const Candidate& candidate, int64_t frame);
/// Whether the way to it is short and sure. Other ways often lead to what is left of an old object.
bool isPlainlyReached(const Sighting& sighting);
Ranking rank(const std::vector<std::unique_ptr<Candidate>>& candidates, int64_t frame);

} // namespace statescope::preload
