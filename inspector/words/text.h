// How names, times and counts are put into words, the same in the window, the command line and exports.
#pragma once

#include "history/history.h"

#include <string_view>

namespace inspector {

/// Bad bytes become U+FFFD.
std::string validUtf8(std::string_view bytes);
/// With its quotes. Every control character is escaped, so it is also safe for a terminal.
std::string jsonString(std::string_view text);
/// A plain word as it is, anything else as a JSON string: how names are typed in commands and conditions.
std::string quotedName(std::string_view name);
/// For a terminal or a single line: control characters become escapes such as `\n` and `\u001b`.
std::string printable(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// The candidate that is spelt most like `name`; empty if there are none.
std::string nearestName(std::string_view name, const std::vector<std::string>& candidates);
/// Whether one name could be a slip of the fingers for the other. Names that differ in a digit are not.
bool isNearMiss(std::string_view name, std::string_view other);
/// `unknown state "Pasue"; did you mean "Pause"?`, with `what` being "state".
std::string unknownName(std::string_view what, std::string_view name,
                        const std::vector<std::string>& candidates);

/// As in JSON: "switch_base", "obscured", "simulate", "exited".
std::string_view nameOf(TransitionKind kind);
std::string_view nameOf(Op op);
std::string_view nameOf(CallbackKind kind);
std::string_view nameOf(Phase phase);
std::string_view nameOf(Ending ending);
/// "SIGSEGV", or "signal 40".
std::string signalName(int signal);

/// "10,380"
std::string formatCount(uint64_t count);
/// "1 visit", "1,204 visits"
std::string countOf(uint64_t count, std::string_view noun);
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
