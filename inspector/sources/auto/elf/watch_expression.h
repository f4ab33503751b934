// `--watch`: a variable, followed by any of `.member`, `->member` and `[number]`.
#pragma once

#include "base/result.h"
#include "sources/auto/elf/types.h"

namespace inspector {

/// The error does not repeat the expression.
std::optional<Error> addWatchedPlace(const DebugInfo& info, const std::string& expression,
                                     statescope::preload::Orders& orders);

} // namespace inspector
