// Lets the game's other threads finish within a frame, so that a load in the background takes the same number
// of frames in every run.
#pragma once

namespace statescope::preload {

/// Returns once no other thread is running or waiting for the disk. One that never rests is left out from
/// then on; it returns true the first time that happens.
bool waitForOtherThreads();

} // namespace statescope::preload
