// A transition in words: as a row of a list, and as the facts of who asked for it and what followed.
#pragma once

#include "history/evidence.h"
#include "words/rows.h"

namespace inspector {

enum class TransitionColumn : uint8_t { Number, Time, Frame, Machine, Kind, Change, Trigger, Source };
constexpr int kTransitionColumns = 8;

std::string titleOf(TransitionColumn column, Medium medium);
/// For the columns Time and Frame of any list.
std::string rowTimeText(const History& history, int64_t timeNs, Medium medium);
std::string rowFrameText(int64_t frame);
/// "in the same frame", "12 frames earlier"
std::string delayText(const When& earlier, const When& later, Clock clock);
/// One cell at a time, since the window lists millions of rows.
StyledText transitionCell(const History& history, Index transition, TransitionColumn column,
                          Medium medium = Medium::Graphical);
/// "push Menu → Pause", "open Map"
std::string kindAndTransitionText(const History& history, Index transition);
/// "Stack, bottom first: Game / Pause", or what a set has open afterwards; nothing for a nested machine.
StyledText outcomeText(const History& history, Index transition);
constexpr TransitionColumn kTerminalColumns[] = {
    TransitionColumn::Number, TransitionColumn::Frame,  TransitionColumn::Time,  TransitionColumn::Machine,
    TransitionColumn::Kind,   TransitionColumn::Change, TransitionColumn::Source};
/// With those columns, for the command line.
TextTable transitionTable(const History& history, const std::vector<Index>& transitions);

/// Its kind and moment, its requests, and who asked for it and why.
std::vector<Fact> transitionFacts(const History& history, Index transition, Medium medium);
/// "Pause active, 1.9 ms"
StyledText callbackText(const History& history, const CallbackView& callback, Medium medium);

} // namespace inspector
