// The system's random numbers, which in a replayable run come from its seed.
#pragma once

#include <cstdint>

namespace statescope::preload {

void makeRandomRepeatable(uint64_t seed);

} // namespace statescope::preload
