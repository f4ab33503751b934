// A breakpoint, and the command that sends it to the game.
#pragma once

#include "format/name_pattern.h"
#include "format/protocol.h"
#include "history/history.h"

#include <optional>
#include <string>
#include <vector>

namespace inspector {

struct Breakpoint {
    /// As it was typed: it may hold wildcards, unless it was a JSON string.
    struct Text {
        std::string text;
        bool quoted = false;

        format::NamePattern pattern() const { return {text, quoted}; }
        bool operator==(const Text&) const = default;
    };
    struct Clause {
        format::Test test = format::Test::Enter;
        /// For Enter, Leave, Over, From and To. With the last two, empty stands for the empty stack.
        std::string state;
        /// The depth or the ID.
        int32_t number = 0;
        /// The name was typed as a JSON string, so it is literal, and meant even if it looks misspelt.
        bool quoted = false;
        /// That of the state's visit. Empty: whatever its detail.
        Text detail;

        bool isEdgeEnd() const { return test == format::Test::From || test == format::Test::To; }
        bool namesState() const { return isEdgeEnd() ? !state.empty() : test <= format::Test::Over; }
        format::NamePattern pattern() const { return {state, quoted}; }
        /// For a State::name in a machine of that shape.
        bool means(const std::string& name, Shape shape) const;
        bool operator==(const Clause&) const = default;
    };
    /// A test of the instance's watched values.
    struct Value {
        Text name;
        /// Empty: the machine's value of that name, or any state's.
        Text state;
        format::Comparison comparison = format::Comparison::Changes;
        Text operand;

        /// Nothing if the operand is a text.
        std::optional<double> number() const;
        bool operator==(const Value&) const = default;
    };
    /// A transition must meet them all.
    std::vector<Clause> clauses;
    /// They must hold too. If no clause asks for a transition, it stops when they come to hold.
    std::vector<Value> values;
    /// Empty: all machines.
    std::string machine;
    bool machineQuoted = false;
    /// Only for the instances that have such a label when they change. Empty: whatever their label.
    std::string label;
    bool labelQuoted = false;
    /// Only for the instance of this Instance::ordinal, or 0.
    uint32_t ordinal = 0;
    /// Stop at this match only, counted from 1; 0 stops at each.
    uint32_t hit = 0;
    /// Block inside the transition, before the states' callbacks.
    bool hold = false;
    /// Trap into the native debugger, if one is attached.
    bool trap = false;
    /// If set, it stops at findings of this rule, or of any if it is empty. The Debugger judges those, so the
    /// rest is unused and nothing is sent.
    std::optional<std::string> findingRule;

    bool isForInstance() const { return !label.empty() || ordinal != 0; }
    bool covers(std::string_view machineName) const { return machine.empty() || machine == machineName; }
    /// Whatever its machine.
    bool covers(const Instance& instance) const;
    bool operator==(const Breakpoint& other) const {
        return clauses == other.clauses && values == other.values && machine == other.machine &&
               label == other.label && labelQuoted == other.labelQuoted && ordinal == other.ordinal &&
               hit == other.hit && hold == other.hold && trap == other.trap &&
               findingRule == other.findingRule;
    }
};

/// The SetBreakpoint record. The hook of 0.1.0 takes every name literally, so where the game's `history`
/// shows that this will not do, the record is one that it refuses.
std::string encodeBreakpoint(uint32_t command, uint32_t number, const Breakpoint& breakpoint,
                             const History& history = {});
/// The ChooseShapes record.
std::string encodeShapes(uint32_t command, const ShapeChoices& shapes);

} // namespace inspector
