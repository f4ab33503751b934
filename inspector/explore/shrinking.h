// Finds the fewest moves that still make a game fail.
#pragma once

#include "explore/strategy.h"

#include <functional>

namespace inspector {

/// One action as it was played.
struct PlayedAction {
    /// Into allActions().
    size_t action = 0;
    Situation from;
    Moves moves;
};

Moves movesOf(const std::vector<PlayedAction>& played);

/// Plays the moves in a new game, and says whether it failed in the same way. Nothing ends the shrinking.
using Trial = std::function<std::optional<bool>(const Moves&)>;

struct Shrunk {
    Moves moves;
    /// Some trial has failed in the same way. If none has, `moves` are all that were played.
    bool repeats = false;
    /// No one move, and no few in a row, can be left out.
    bool isLeast = false;
};

Shrunk shrink(const std::vector<PlayedAction>& played, const Trial& trial);

} // namespace inspector
