// Tells the transitions that a recipe caused from the game's own.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// Before the machine's stack is changed. Uses up the recipe's requests that the change meets.
bool isForced(Hook& hook, Machine& machine, const Change& change);
/// Whether a recipe is making this request. If so, the change that meets it will count as forced.
bool claimRequest(Hook& hook, Machine& machine, const format::Request& request);

} // namespace statescope::hook
