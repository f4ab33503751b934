// Breakpoint conditions, as people type them and as the game judges them.
//
//     enter Options over Pause      leave "Main Menu"      Gameplay -> Pause      from Gameplay      to Pause
//     enter *Menu      enter Alive/Air/Fall      depth > 4      returned 3
//     enter Level (xmas*)      value lives changes      value lives of Level < 2      value weapon = bow
//     in screens      for Guard_137      for #3      hit 2      hold      trap
//
// Parts combine in any order, and a transition must meet them all. `finding [RULE]` stands alone.
#pragma once

#include "base/result.h"
#include "history/graph.h"
#include "sources/game/breakpoint.h"

#include <string_view>

namespace inspector {

/// The error names the word at fault and the nearest that would do.
Result<Breakpoint> parseBreakpoint(std::string_view text);
/// Parses back to an equal breakpoint, so it also serves to store one. Safe for a terminal.
std::string textOf(const Breakpoint& breakpoint);
/// Parts of that: a clause's state with its detail, "lives of Level", and what follows `for`.
std::string textOfName(const Breakpoint::Clause& clause);
std::string textOfValue(const Breakpoint::Value& value);
std::string textOfInstance(const Breakpoint& breakpoint);

/// Compares a typed breakpoint's names with what a game has shown so far. It fails, with the nearest name,
/// where the machine declares its states and this is none of them. Otherwise it gives "", or a warning about
/// names not seen yet, which may still be real, with a hint if a known one is spelt much the same.
Result<std::string> checkNames(const Breakpoint& breakpoint, const History& history);

/// Why it cannot fire, going by what the game has shown, as a phrase for the user. Nothing if it can, which
/// includes names that may still appear. Linear in the states, edges and instances of its machines.
std::optional<std::string> whyNeverFires(const Breakpoint& breakpoint, const History& history);

/// What to mark in a graph.
struct BreakpointTargets {
    /// Into Graph::nodes: the states of `enter` and `leave`, or without those, of `over`.
    std::vector<Index> nodes;
    /// Into Graph::edges: those that fit `from` and `to`.
    std::vector<Index> edges;
};
BreakpointTargets targetsOf(const Breakpoint& breakpoint, const Graph& graph);

// These take State::names, and spell them so that they mean no other state of `history`.

/// For a node's menu. `test` is Enter or Leave.
Breakpoint breakOnState(std::string machine, format::Test test, const std::string& state,
                        const History& history = {});
/// For an edge's menu. An empty name is the empty stack. An edge between the boxes of a nested machine
/// becomes `leave A enter B`.
Breakpoint breakOnEdge(std::string machine, const std::string& from, const std::string& to,
                       const History& history = {});
/// For a visit's menu: `enter Level (xmas06)`, with the visit's last detail. `test` is Enter or Leave.
Breakpoint breakOnDetail(const History& history, Index visit, format::Test test = format::Test::Enter);
/// For a watched value's menu: `value lives of Level changes`, or with one of the series' samples, `value
/// lives of Level = 0`. It is for all instances of the instance's machine; see forInstance().
Breakpoint breakOnValue(const History& history, Index instance, const WatchSeries& series,
                        Index sample = kNone);
/// The same condition for one instance: by its label, which holds in later runs too, or by its number if it
/// has none or shares it. An empty breakpoint gives one for each transition of the instance.
Breakpoint forInstance(Breakpoint breakpoint, const History& history, Index instance);

} // namespace inspector
