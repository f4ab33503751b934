// The details of the visits on an instance's stack.
#pragma once

#include "src/machine.h"

namespace statescope::hook {

struct Hook;

/// Of the top visit. An empty or null text takes it back.
void setDetail(Hook& hook, Machine& machine, const char* text);

} // namespace statescope::hook
