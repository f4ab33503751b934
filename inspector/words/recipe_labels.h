// The text that forces a game into a state, made easier to read.
#pragma once

#include <string>
#include <string_view>

namespace inspector {

/// The same text to a game, but with `ui::Pause` for `ui\:\:Pause`.
std::string plainRecipe(std::string_view text);
/// For a button: with no machine, no namespaces and no escapes. "Gameplay/Pause", "level=3"
std::string shortRecipe(std::string_view text);
/// Where the last state of a stack begins, as `Pause` in `screens:Gameplay/Pause`; 0 if there is only one.
size_t lastStateOfRecipe(std::string_view text);

} // namespace inspector
