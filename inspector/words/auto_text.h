// What is said of the states that were found in a game's memory, and of replays.
#pragma once

#include "history/auto_run.h"

namespace inspector {

/// What a replay cannot repeat, as a sentence.
constexpr const char* kReplayLimits = "Threads, timers, the network, files outside the home folder and "
                                      "states forced by hand cannot be repeated.";

/// The game's memory was searched, and no candidate is shown.
bool hasFoundNothing(const AutoRun& run);
/// Sentences on what was looked at, and what would help.
std::string nothingFoundText(const AutoRun& run);
/// "found Screen and Menu in the game's memory; 3 other candidates are hidden"; empty if none is shown.
std::string foundText(const AutoRun& run);
/// For what readProfile() has left out.
std::string leftOutText(const std::vector<std::string>& paths);
/// "Title, Options and 3 more"
std::string someOf(const std::vector<std::string>& names, size_t most);

} // namespace inspector
