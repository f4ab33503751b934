// Notices a stack that behaves like a nested machine.
#pragma once

#include "history/history.h"

namespace inspector {

/// True for a stack whose lower states are never on top, and which moves between them often. Its work grows
/// with the machine's states and edges, not with the history's length.
bool looksNested(const History& history, Index machine);
/// Says so, and why it matters; not how to switch.
std::string looksNestedText(const History& history, Index machine);

} // namespace inspector
