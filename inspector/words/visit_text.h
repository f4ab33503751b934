// Visits by their state and their detail: "Level (xmas06)". Each has the detail that it had at the moment
// given.
#pragma once

#include "words/rows.h"

namespace inspector {

/// The visit of a Layer; kNone for kNone.
inline Index visitOf(const History& history, Index layer) {
    return layer == kNone ? kNone : history.layer(layer).visit;
}

/// With the state's whole name. kNone is the empty stack.
std::string visitName(const History& history, Index visit, Moment moment);
/// As shortStateText(), with the detail after it.
StyledText shortVisitText(const History& history, Index visit, Moment moment);
/// Adds " (xmas06)", if there is a visit and it has a detail.
void addDetail(StyledText& text, const History& history, Index visit, Moment moment);

/// The stack under and including a Layer, bottom first, by own names.
std::vector<std::string> layerNamesAt(const History& history, Index top, Moment moment);
/// "Menu / Level (xmas06) / Pause", or kEmptyStack.
std::string stackTextAt(const History& history, Index top, Moment moment);

} // namespace inspector
