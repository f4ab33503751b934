// The shapes in which words/ hands out text: styled lines, labelled facts and tables. None of it is markup.
#pragma once

#include "words/labels.h"

namespace inspector {

enum class Tone : uint8_t { Plain, Dim, Link, Warning, Error };

struct Span {
    std::string text;
    Tone tone = Tone::Plain;
    /// A state's colour number, for a square before the text; or kNone.
    Index swatch = kNone;
    /// The game chose it, so the window shows something even if it is empty.
    bool isName = false;
    bool operator==(const Span&) const = default;
};
using StyledText = std::vector<Span>;

std::string plainText(const StyledText& text);
Span nameSpan(const std::string& name, Tone tone = Tone::Plain, Index swatch = kNone);
/// With its colour; kNone is the empty stack.
Span stateSpan(const History& history, Index state);
Span nodeSpan(const Graph& graph, Index node);
/// What follows the kind of a forced transition; no text for any other.
Span forcedSpan(bool forced, Medium medium);
/// "not allowed", "+ gained"; no text for Plain.
Span statusSpan(GraphStatus status);

struct Fact {
    std::string label;
    StyledText value;
    /// If it is set, the value names this place in the game's source. It points into the history.
    const Context* source = nullptr;
};

struct Column {
    std::string title;
    /// For a tooltip.
    std::string hint;
    bool numeric = false;
    /// It holds sentences.
    bool wraps = false;
    /// False if it has nothing to say. Its cells are there all the same.
    bool shown = true;
};

struct Cell {
    StyledText text;
    /// What a numeric column sorts by; -1 if it is not known.
    double value = -1;
};
using Row = std::vector<Cell>;

Cell textCell(const std::string& text);
Cell countCell(uint64_t count);
/// A dash for kUnknown.
Cell durationCell(int64_t ns, Clock clock, Medium medium);

constexpr Phase kPhases[] = {Phase::Input, Phase::Simulate, Phase::Animate, Phase::Render};
constexpr const char* kPhaseTitles[] = {"Input", "Simulate", "Animate", "Render"};

/// It has no heading if no column has a title.
struct TextTable {
    std::vector<Column> columns;
    std::vector<Row> rows;
};

} // namespace inspector
