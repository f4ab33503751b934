// Finds the one hook of this process: the game's own, or else the shared library beside this one.
#pragma once

#include "src/guest/link.h"

namespace statescope::preload {

/// Called as a hook starts. Null if it cannot be served.
const hook::Guest* welcomeHook(const hook::Host* host, const hook::Guest& guest);
/// Starts one if the game has none, which waits for the launcher's go. Null while the game's own has yet to
/// start.
const hook::Host* findHook();
/// Null until a hook has started.
const hook::Host* startedHook();
/// It was the game that started it.
bool isGamesOwnHook();

} // namespace statescope::preload
