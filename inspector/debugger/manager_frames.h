// Tells a game's own state manager from the code that uses it, by the names and files in a call stack.
#pragma once

#include "debugger/symbolizer.h"

namespace inspector {

/// How many of the innermost frames are the manager's, or those of wrappers around it. `states` are the names
/// of the machine's states, whose own code is no manager.
size_t countManagerFrames(const CallStack& calls, const std::vector<std::string>& states);

} // namespace inspector
