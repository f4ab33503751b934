// How kinds, times and transitions are put into words, the same in the window, the command line and exports.
#pragma once

#include "base/strings.h"
#include "history/history.h"

#include <string_view>

namespace inspector {

/// As in JSON: "switch_base", "obscured", "simulate", "exited".
std::string_view nameOf(TransitionKind kind);
std::string_view nameOf(Op op);
std::string_view nameOf(CallbackKind kind);
std::string_view nameOf(Phase phase);
std::string_view nameOf(Ending ending);
/// "SIGSEGV", or "signal 40".
std::string signalName(int signal);

/// "3 µs", "1.9 ms", "9.2 s", "1:08"; for made-up times "12 frames" or "3 steps".
std::string formatDuration(int64_t ns, Clock clock = Clock::Time);
/// A point in time: "2:53.0", "1:02:53.0"; for made-up times "frame 485" or "step 3".
std::string formatTime(int64_t ns, Clock clock = Clock::Time);
/// "pause_menu.cpp:57"; empty without a file.
std::string shortLocation(const Context& context);
/// "push Pause", "pop"
std::string describe(const Request& request);
/// "Gameplay → Pause", from top to top, with "(empty)" for an empty stack.
std::string describeTransition(const History& history, Index transition);

} // namespace inspector
