// Watched values: tracked as the game sets them, and recorded in the main ring at transitions and stops.
#pragma once

#include "src/record/machines.h"
#include "src/record/recorder.h"

namespace statescope::hook {

struct Hook;

/// A breakpoint may make these two release the lock for a while.
void watchNumber(Hook& hook, Machine& machine, const char* state, const char* name, double number);
void watchText(Hook& hook, Machine& machine, const char* state, const char* name, const char* text);
/// At the recorder's latest stamp.
void recordWatches(Recorder& recorder, Machine& machine);
void recordAllWatches(Recorder& recorder, const MachineList& machines);
void freeWatches(Recorder& recorder, Machine& machine);

} // namespace statescope::hook
