// What the names in a game's code say about its states.
#pragma once

#include <string>
#include <string_view>

namespace statescope::preload {

/// For messages: the words that isNamedLikeState() looks for first.
constexpr const char* kStateWordsText = "State, Screen, Scene, Panel, Menu, Dialog or Mode";

/// "ui::List<Item>" gives "List".
std::string_view unqualified(std::string_view name);
/// Without "(anonymous namespace)::" and ABI tags, which tell the user nothing.
std::string tidyClassName(std::string name);
/// Whether a type's or a variable's name ends in such a word: "GameState", "IScreen", "screen_t",
/// "m_menuStack", but not "MenuItem".
bool isNamedLikeState(std::string_view name);
/// "Menu", "m_dialogs": what comes and goes over the game's main screens.
bool isNamedLikeOverlay(std::string_view name);
/// Whether it belongs to the standard library or to another well-known one.
bool isLibraryName(std::string_view name);
/// "previousState", "next_screen": a variable that is probably not the current state.
bool isNamedLikeOtherTime(std::string_view name);
/// Whether `--base` or `--watch` means this name. It may leave out namespaces and template arguments.
bool isMeantBy(std::string_view name, std::string_view given);

} // namespace statescope::preload
