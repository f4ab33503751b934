// Tells the transitions that a recipe caused from the game's own.
#pragma once

#include "src/machine.h"

namespace statescope::hook {

struct Hook;

/// Before the machine's stack is changed. Removes the forced requests that the change applies.
bool isForced(Hook& hook, Machine& machine, const Change& change);
/// Whether this thread is inside a recipe.
bool isInRecipe(const Hook& hook);
/// For a request that a recipe makes. The change that applies it will count as forced.
void addForcedRequest(Machine& machine, const format::Request& request);
/// For a request of the game's own. Removes the forced ones that it repeats.
void removeRepeatedRequests(Machine& machine, const format::Request& own);
void removeForcedRequest(Machine& machine, uint32_t request);

} // namespace statescope::hook
