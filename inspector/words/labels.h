// The short labels that the window, the command line and the exports share.
//
// Nothing in words/ escapes the game's text: whoever renders a label does that for its medium.
#pragma once

#include "base/strings.h"
#include "history/graph.h"

#include <optional>
#include <string_view>

namespace inspector {

/// Where the words will be read. The command line's are plainer, and stay as they are for scripts' sake.
enum class Medium : uint8_t { Terminal, Graphical };
/// Between the parts of one line: ", " or " · ".
std::string separatorOf(Medium medium);

// ---- Names for programs: JSON, CSV and stored files ----

/// "switch_base", "obscured", "simulate", "exited", "warning". People read kindText() for a kind.
std::string_view nameOf(TransitionKind kind);
std::string_view nameOf(Shape shape);
std::string_view nameOf(Op op);
std::string_view nameOf(CallbackKind kind);
std::string_view nameOf(Phase phase);
std::string_view nameOf(Ending ending);
std::string_view nameOf(Severity severity);
/// "log", "stdout", "stderr", "input"
std::string_view nameOf(LogLine::Source source);
/// Nothing for kNone, the empty stack.
std::optional<std::string> nameOfState(const History& history, Index state);
std::optional<std::string> nameOfNode(const Graph& graph, Index node);

// ---- States and transitions ----

constexpr std::string_view kEmptyStack = "(empty)";
constexpr const char* kForced = "forced";
constexpr const char* kNotAllowed = "not allowed";
constexpr const char* kNeverVisited = "never visited";
/// The name, or kEmptyStack for none.
std::string stateText(const std::optional<std::string>& name);
/// "Level (xmas06)", or only the name if the detail is empty.
std::string withDetail(const std::string& name, std::string_view detail);
/// "Gameplay / Pause", bottom first, or kEmptyStack.
std::string stackText(const History& history, Index top);
/// "Gameplay → Pause"
std::string edgeText(const std::optional<std::string>& from, const std::optional<std::string>& to);
/// The same from top to top.
std::string transitionText(const History& history, Index transition);
/// "switch base", "forced push"
std::string kindText(TransitionKind kind, bool forced = false);
/// What goes on an arrow: "Escape pressed", "returned 3", else kindText(). It says if the edge is forced.
std::string triggerText(const Trigger& trigger, TransitionKind kind, bool forced = false);
/// "Guard_137", else "#3".
std::string instanceName(const History& history, Index instance);
/// "enemy Guard_137", "enemy #3"; only the machine's name if it has a single instance without a label.
std::string instanceText(const History& history, Index instance);
/// The " Guard_137" or " #3" of that, or nothing.
std::string instanceSuffix(const History& history, Index instance);
/// "push Pause", "pop"
std::string requestText(const Request& request);
/// "push Pause, asked in frame 120 by game.cpp:57 (escape key)"
std::string requestText(const History& history, Index request);

// ---- Times, places and endings ----

/// "3 µs", "1.9 ms", "9.2 s", "1:08"; for made-up times "12 frames" or "3 steps".
std::string formatDuration(int64_t ns, Clock clock = Clock::Time);
/// A point in time: "2:53.0", "1:02:53.0"; for made-up times "frame 485" or "step 3". It has as many decimals
/// as tell apart two times that are `stepNs` apart, which is at least 1.
std::string formatTime(int64_t ns, Clock clock = Clock::Time, int64_t stepNs = 100'000'000);
/// "frame 10,380"
std::string frameText(int64_t frame);
/// "frame 120, 0:02.0", with as much of that as is known.
std::string whenText(const History& history, const When& when, Medium medium = Medium::Terminal);
/// "pause_menu.cpp:57"; empty without a file.
std::string shortLocation(const Context& context);
/// "src/ui/pause_menu.cpp:57"; empty without a file.
std::string fullLocation(const Context& context);
/// "SIGSEGV", or "signal 40".
std::string signalName(int signal);
/// "running", "exited with code 0", "crashed (SIGSEGV)"
std::string endingText(const History& history);
/// "failed: index out of range", of a history that has a failure.
std::string failureText(const History& history);

} // namespace inspector
