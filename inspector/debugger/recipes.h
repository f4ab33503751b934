// The texts that force a game into a state, as a history offers them. format/recipe_text.h has their syntax.
#pragma once

#include "base/result.h"
#include "history/history.h"

#include <optional>
#include <string_view>

namespace inspector {

struct RecipeChoice {
    std::string machine;
    /// Of the recipe or state, for a menu.
    std::string name;
    /// For GameSource::force() and Launch::start. It names the machine only where that is needed.
    std::string text;
    /// It cannot be forced in the running game.
    bool startOnly = false;
};
bool offersRecipes(const Machine& machine);
enum class RecipeUse : uint8_t { Any, Start, Force };
/// What the game offers for a use: each machine's recipes, and its declared states where any stack can be
/// forced.
std::vector<RecipeChoice> recipeChoices(const History& history, RecipeUse use = RecipeUse::Any);

/// The text that brings a machine to a stack of states, bottom first; or why there is none, in plain words.
Result<std::string> recipeForStack(const History& history, Index machine,
                                   const std::vector<std::string>& stack);
/// Whether a recipe has a state's name, ignoring case.
bool isNamedLike(const std::string& recipe, const std::string& state);

/// What a text means to the game.
struct KnownRecipe {
    Index machine = kNone;
    /// Nothing for a stack.
    std::optional<std::string> name;
    /// The text, less its argument.
    std::string text;
    std::string argument;
    bool startOnly = false;
};
std::optional<KnownRecipe> findRecipe(const History& history, std::string_view text);
/// What the game would answer to a text that it does not know, with the nearest that it does.
std::optional<Error> checkRecipe(const History& history, std::string_view text);
/// For a text in which names, and the argument, may be typed as JSON strings.
Result<std::string> unquoteRecipe(const History& history, std::string_view typed);

} // namespace inspector
