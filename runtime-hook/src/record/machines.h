// Opening and closing instances, and declaring their states.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// Null if there is no memory.
Machine* openMachine(Hook& hook, const char* name);
void closeMachine(Hook& hook, Machine& machine);

void declareId(Hook& hook, Machine& machine, int32_t id, const char* state);
void declareState(Hook& hook, Machine& machine, const char* state);
const DeclaredId* findId(const Machine& machine, int32_t id);

} // namespace statescope::hook
