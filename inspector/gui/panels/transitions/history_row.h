// A row of the transition list: a transition, or something that was logged, pressed or noted among them.
#pragma once

#include "words/transition_text.h"

namespace inspector {

struct HistoryRow {
    /// Dropped stands for the lines that are missing just before a line.
    enum class Type : uint8_t { Transition, Line, Dropped, Note };
    Type type = Type::Transition;
    /// Into the history's transitions, log or remarks.
    Index item = kNone;
};

When whenOf(const History& history, HistoryRow row);
/// What is no transition has its text in the column Change, and nothing in those after it.
StyledText historyCell(const History& history, HistoryRow row, TransitionColumn column);

} // namespace inspector
