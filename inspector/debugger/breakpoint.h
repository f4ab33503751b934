// Breakpoint conditions, as people type them and as the game judges them.
//
//     enter Options over Pause      leave "Main Menu"      Gameplay -> Pause      from Gameplay      to Pause
//     depth > 4      returned 3      in screens      hit 2      hold      trap
//
// Parts combine in any order, and a transition must meet them all.
#pragma once

#include "base/result.h"
#include "format/protocol.h"
#include "history/history.h"

#include <string_view>

namespace inspector {

struct Breakpoint {
    struct Clause {
        format::Test test = format::Test::Enter;
        /// For Enter, Leave, Over, From and To. With the last two, empty stands for the empty stack.
        std::string state;
        /// The depth or the ID.
        int32_t number = 0;
        /// The name was typed as a JSON string, so it is meant even if it looks like a misspelling.
        bool quoted = false;

        bool operator==(const Clause& other) const {
            return test == other.test && state == other.state && number == other.number;
        }
    };
    /// A transition must meet them all.
    std::vector<Clause> clauses;
    /// Empty: all machines.
    std::string machine;
    bool machineQuoted = false;
    /// Stop at this match only, counted from 1; 0 stops at each.
    uint32_t hit = 0;
    /// Block inside the transition, before the states' callbacks.
    bool hold = false;
    /// Trap into the native debugger, if one is attached.
    bool trap = false;

    bool operator==(const Breakpoint& other) const {
        return clauses == other.clauses && machine == other.machine && hit == other.hit &&
               hold == other.hold && trap == other.trap;
    }
};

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

/// The SetBreakpoint record.
std::string encodeBreakpoint(uint32_t command, uint32_t number, const Breakpoint& breakpoint);

} // namespace inspector
