// Finds the variables that look as if they hold states, by walking the types of all globals and locals.
#pragma once

#include "sources/auto/elf/types.h"

namespace inspector {

void addLikelyPlaces(const DebugInfo& info, const std::vector<std::string>& bases,
                     statescope::preload::Orders& orders);

} // namespace inspector
