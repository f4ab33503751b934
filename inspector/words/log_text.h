// Log lines, the player's input and the user's notes, as rows among the transitions.
#pragma once

#include "words/transition_text.h"

namespace inspector {

/// Kind has the source ("log", "stdout", "stderr", "input" or "note") and Change has the text. The columns
/// that only a transition fills are empty.
StyledText logCell(const History& history, const LogLine& line, TransitionColumn column,
                   Medium medium = Medium::Graphical);
StyledText remarkCell(const History& history, const Remark& remark, TransitionColumn column,
                      Medium medium = Medium::Graphical);

constexpr const char* kNote = "note";
/// "1,204 lines dropped"
std::string droppedText(uint64_t count);
/// "frame 90, 0:01.5, log: save file not found"
StyledText logLineText(const History& history, const LogLine& line, Medium medium);

} // namespace inspector
