// Runs a game under bubblewrap: without a network, with nothing to write to but its own folders, and out of
// reach of the user's desktop.
#pragma once

#include "base/result.h"
#include "sources/game/launch.h"

namespace inspector {

/// Why no sandbox can be made here.
std::optional<Error> checkSandbox();
/// The launch of bubblewrap that stands for this one, which has a Launch::sandbox. The game gets `variables`,
/// and may write in `folders`.
Launch inSandbox(const Launch& launch, const std::vector<std::string>& variables,
                 const std::vector<std::string>& folders);

} // namespace inspector
