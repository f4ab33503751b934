// What the player does while the game is paused, which the game gets in its next frame.
#pragma once

#include "auto/input/sdl_event.h"

namespace statescope::preload {

/// For the thread that polls SDL's events.
class PausedInput {
public:
    /// Keeps the window alive. Returns whether the game has been asked to quit.
    bool gather();
    /// Puts the events back. A key that was tapped stays down for a frame, since many games only look at
    /// which keys are down.
    void release();
    /// Lets go of those keys.
    void endFrame();

private:
    std::vector<SdlEvent> m_events;
    std::vector<SdlEvent> m_lateKeyUps;
};

} // namespace statescope::preload
