// What one line of JSON Lines says. docs/reference/json-lines.md is the reference.
#pragma once

#include "history/history.h"

#include <optional>
#include <string_view>

namespace inspector {

struct JsonLine {
    enum class Type : uint8_t {
        /// Blank, or ours but with nothing to add.
        Nothing,
        /// The game's other output.
        Foreign,
        /// It looks like ours, and `problem` says what is wrong with it.
        Broken,
        /// It has a stack, but `problem` says why that is not taken for ours.
        Doubtful,
        /// A log line, note or detail with a `problem`. The history is whole without it.
        BrokenText,
        Transition,
        Lifecycle,
        Declare,
        Machine,
        Input,
        Log,
        Note,
        Detail,
        Failed,
        Open,
        Close,
        Gap,
        Progress,
    };
    Type type = Type::Nothing;
    std::string problem;
    /// For a broken line: it is no JSON, and it stops in the middle of its JSON.
    bool invalid = false;
    bool unfinished = false;
    /// What a transition's keys suggest, from the most likely to be ours to the least.
    enum class Look : uint8_t { Ours, OtherKeys, LogEntry, ErrorReport };
    Look look = Look::Ours;
    /// Of a foreign line: what a logger was given to print, which may be ours.
    std::string message;
    /// It has more around it than colours and the marks of a list.
    bool wrapped = false;
    /// It holds U+FFFD.
    bool garbled = false;

    std::string machine = "main";
    /// Any text tells instances apart.
    std::string instance = "1";
    /// Given as such, or as an instance that is no number.
    std::string label;
    std::optional<Shape> shape;
    struct Parent {
        std::string machine = "main";
        std::optional<std::string> instance;
        std::string state;
    };
    std::optional<Parent> parent;
    /// For a machine line: it is about one instance.
    bool namesInstance = false;
    /// Of an input, a log line or a note, or the message of a failure.
    std::string text;
    bool hasMessage = false;
    std::optional<int32_t> signal;
    format::LogStream stream = format::LogStream::Game;
    std::optional<std::string> detail;
    /// The detail's, from the bottom; the top if not given.
    std::optional<int64_t> layer;
    /// The size to which its text or detail was cut, or 0.
    size_t cutSize = 0;
    format::Stamp at{kUnknown, kUnknown};
    std::vector<std::string> stack;
    std::optional<TransitionKind> kind;
    std::optional<int32_t> id;
    bool forced = false;
    std::string file;
    uint32_t line = 0;
    std::string reason;
    std::string state;
    CallbackKind callback = CallbackKind::Active;
    /// Transitions in a gap, or lines that were dropped before a log line.
    uint64_t lost = 0;
};

/// `text` is UTF-8, and begins with a brace that has `offset` bytes of its line before it.
JsonLine parseJsonLine(std::string_view text, size_t offset);

} // namespace inspector
