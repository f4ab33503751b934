// Watched values: kept as the game sets them, and recorded when they are sampled and have changed.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

void watchNumber(Hook& hook, Machine& machine, const char* state, const char* name, double number);
void watchText(Hook& hook, Machine& machine, const char* state, const char* name, const char* text);
/// At the hook's latest stamp.
void recordWatches(Hook& hook, Machine& machine);
void recordAllWatches(Hook& hook);
void freeWatches(Machine& machine);

} // namespace statescope::hook
