// How to start a game again, and how to tell that it can be done and that it has worked.
#pragma once

#include "base/result.h"
#include "history/history.h"
#include "sources/game/launch.h"

namespace inspector {

/// To be shown with every restart into a stack.
constexpr const char* kRestartCaveat = "Only the stack of states is restored, not the game's data.";
/// To be shown too if Debugger::knowsEnvironment() is false.
constexpr const char* kEnvironmentCaveat =
    "It has StateScope's environment variables, since its own are not on record.";

/// How to start a history's game again as it was started, with no forced start; or why that cannot be done.
Result<Launch> launchOf(const History& history);
/// '"./game" "--level" "3" in "/opt/game"'
std::string commandText(const Launch& launch);
/// Gives a launch the variables of a game, but for those that Launch has members for.
void adoptEnvironment(Launch& launch, std::vector<std::string> variables);
/// The absolute path of the program that a launch would run; or why it would not start.
Result<std::string> findProgram(const Launch& launch);
/// Whether a game that was launched with a forced start has reached that stack; or why it never will. A
/// recipe may take several frames, and one that only asks for its changes takes a frame more.
Result<bool> hasFinishedForcedStart(const History& history);

} // namespace inspector
