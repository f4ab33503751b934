// A breakpoint, and the command that sends it to the game.
#pragma once

#include "format/protocol.h"

#include <optional>
#include <string>
#include <vector>

namespace inspector {

namespace format = statescope::format;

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
    /// If set, it stops at findings of this rule, or of any if it is empty. The Debugger judges those, so the
    /// rest is unused and nothing is sent.
    std::optional<std::string> findingRule;

    bool operator==(const Breakpoint& other) const {
        return clauses == other.clauses && machine == other.machine && hit == other.hit &&
               hold == other.hold && trap == other.trap && findingRule == other.findingRule;
    }
};

/// The SetBreakpoint record.
std::string encodeBreakpoint(uint32_t command, uint32_t number, const Breakpoint& breakpoint);

} // namespace inspector
