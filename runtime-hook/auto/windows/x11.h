// Keeps the X11 window of a paused game alive without running the game's code, as GLFW's own polling would.
#pragma once

#include <string_view>

namespace statescope::preload {

/// What a game gets that has looked a function up and found `found`.
void* substituteX11(std::string_view name, void* found);
/// Answers the window manager's pings, and leaves all other events in the queue. Returns whether the user has
/// asked to close the window.
bool answerPings();

} // namespace statescope::preload
