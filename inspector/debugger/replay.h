// Launches that repeat a run's input, and what came of one.
#pragma once

#include "analysis/replay_comparison.h"
#include "base/result.h"
#include "sources/game/launch.h"

namespace inspector {

class Source;

/// Why the source's run cannot be replayed.
std::optional<Error> checkReplayable(const Source& source);
/// Makes `launch` repeat a replayable source's run through that frame, or as far as the run goes.
Launch withPlayback(Launch launch, const Source& source, int64_t lastFrame, bool fast);

struct ReplayResult {
    /// The same transitions in the same frames, and the game got as far.
    bool isSame = false;
    /// Sentences that say so, or where the runs part.
    std::string text;
};

/// For a source that was launched with that playback, and has come as far as it will.
ReplayResult resultOf(const Playback& playback, const Source& replayed);

} // namespace inspector
