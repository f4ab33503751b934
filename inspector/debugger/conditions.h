// Breakpoint conditions, as people type them and as the game judges them.
//
//     enter Options over Pause      leave "Main Menu"      Gameplay -> Pause      from Gameplay      to Pause
//     depth > 4      returned 3      in screens      hit 2      hold      trap
//
// Parts combine in any order, and a transition must meet them all. `finding [RULE]` stands alone.
#pragma once

#include "base/result.h"
#include "history/history.h"
#include "sources/game/breakpoint.h"

#include <string_view>

namespace inspector {

/// The error names the word at fault and the nearest that would do.
Result<Breakpoint> parseBreakpoint(std::string_view text);
/// Parses back to an equal breakpoint, so it also serves to store one. Safe for a terminal.
std::string textOf(const Breakpoint& breakpoint);

/// Compares a typed breakpoint's names with what a game has shown so far. It fails, with the nearest name,
/// where the machine declares its states and this is none of them, or where an unquoted name is a near miss
/// of a known one. Otherwise it gives a warning about names not seen yet, which may still be real, or "".
Result<std::string> checkNames(const Breakpoint& breakpoint, const History& history);

/// For a node's menu. `test` is Enter or Leave.
Breakpoint breakOnState(std::string machine, format::Test test, std::string state);
/// For an edge's menu. An empty name is the empty stack.
Breakpoint breakOnEdge(std::string machine, std::string from, std::string to);

} // namespace inspector
