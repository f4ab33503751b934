// All that this library allocates comes from a range of its own. Its copies of the game's memory would
// otherwise lie in the game's heap, where the search would find them and take them for the game's.
#pragma once

#include <cstdint>

namespace statescope::preload {

bool isOwnMemory(uintptr_t address);

} // namespace statescope::preload
