// What a game says about a machine besides its changes: its shape, and an instance's label and parent.
#pragma once

#include "src/machine.h"

namespace statescope::hook {

struct Hook;

/// `shape` is the number that the game gave.
void setShape(Hook& hook, Machine& machine, unsigned shape);
/// An empty label removes it.
void setLabel(Hook& hook, Machine& machine, const char* label);
void setParent(Hook& hook, Machine& machine, const Machine& parent, const char* state);

} // namespace statescope::hook
