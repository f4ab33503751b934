// Restart here: which forced start brings a game back to where the cursor is.
#pragma once

#include "base/result.h"
#include "history/history.h"

#include <optional>
#include <string>
#include <vector>

namespace inspector {

struct RestartWay {
    /// For Launch::start.
    std::string recipe;
    /// The top state that it leads to: "Level (xmas06)".
    std::string place;
    /// The states over that one at the cursor, bottom first.
    std::vector<std::string> skipped;
};

struct RestartPlan {
    /// To the highest state that has a recipe.
    RestartWay nearest;
    /// To a state further down, if `nearest` has no room for that one's detail or argument.
    std::optional<RestartWay> lower;
    /// Says that another machine than the selected one is restarted, and why. Empty if it is that one.
    std::string machineRemark;
};

/// For the selected instance, which may be kNone; or why there is no way.
Result<RestartPlan> planRestart(const History& history, Index instance, Moment moment);
/// Why a forced start would not reach the machine.
std::optional<Error> checkStartable(const History& history, Index machine);

/// "Pause has no recipe." Empty if the way skips nothing.
std::string skippedText(const RestartWay& way);
/// "The recipe for Pause is not told of Level (xmas06)." The plan must have a lower way.
std::string untoldText(const RestartPlan& plan);

} // namespace inspector
