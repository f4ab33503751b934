// The game's frames. The functions that stand in for the window systems' report here, and at the end of each
// frame the states are read, a picture may be taken, and the game waits while it is paused.
//
// A frame ends at the game's own statescope_tick(), if it calls that; else at each swap; and in a game that
// does not swap, each time that it begins to poll for events.
#pragma once

#include "auto/windows/screenshot.h"

#include <string>

namespace statescope::preload {

class ReplayableInput;

enum class Skipping { WhenNotDrawing, Never };

void swapFrame(const Camera& camera, const std::function<void()>& swap,
               Skipping skipping = Skipping::WhenNotDrawing);
void beginPolling();
/// The thread takes in SDL's events without polling.
void notePumping();
/// A whole window that is drawn in software has been shown.
void noteSoftwareUpdate();
/// What such a window holds. windows/sdl_calls.cpp has it.
Screenshot readSoftwareScreen();
void noteInput(const std::string& label);

/// False for the frames of a fast replay that nobody will see.
bool isDrawing();
/// The process has turned out to use SDL, so a replayable run begins, if one was asked for and has not begun.
/// Null if the run is not replayable.
ReplayableInput* startSdlGame();

} // namespace statescope::preload
