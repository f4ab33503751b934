// The texts that force a game into a state, as a history offers them. format/recipe_text.h has their syntax.
#pragma once

#include "base/result.h"
#include "history/history.h"

#include <string_view>

namespace inspector {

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
/// What the game would answer to a text that it does not know, with the nearest that it does.
std::optional<Error> checkRecipe(const History& history, std::string_view text);
/// For a text in which names, and the argument, may be typed as JSON strings.
Result<std::string> unquoteRecipe(const History& history, std::string_view typed);

} // namespace inspector
