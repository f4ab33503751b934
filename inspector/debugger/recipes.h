// The texts that force a game into a state, `[MACHINE:]RECIPE[=ARGUMENT]`, and "restart here".
#pragma once

#include "base/result.h"
#include "history/history.h"
#include "sources/game/launch.h"

#include <string_view>

namespace inspector {

/// With a backslash before each of `\ : = /`.
std::string escapedForRecipe(std::string_view name);

struct RecipeChoice {
    std::string machine;
    /// Of the recipe or state, for a menu.
    std::string name;
    /// For GameSource::force() and Launch::start. It names the machine only where that is needed.
    std::string text;
};
/// All that the game offers: each machine's recipes, and its declared states where any stack can be forced.
std::vector<RecipeChoice> recipeChoices(const History& history);

/// The text that brings a machine to a stack of states, bottom first; or why there is none, in plain words.
Result<std::string> recipeForStack(const History& history, Index machine,
                                   const std::vector<std::string>& stack);
/// The same for an instance's stack at a moment.
Result<std::string> recipeAt(const History& history, Index instance, Moment moment);
/// For a recipe that the game does not know: an error with the nearest that it does. Nothing if it may be
/// known.
std::optional<Error> checkRecipe(const History& history, std::string_view text);

/// How to start a history's game again as it was started, with no forced start; or why that cannot be done.
Result<Launch> launchOf(const History& history);
/// launchOf(), with recipeAt() as the forced start.
Result<Launch> restartAt(const History& history, Index instance, Moment moment);
/// To be shown with every restart.
constexpr const char* kRestartCaveat = "Only the stack of states is restored, not the game's data.";

} // namespace inspector
