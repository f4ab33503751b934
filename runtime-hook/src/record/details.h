// The details of the visits on an instance's stack. Whenever the text at a layer changes, even by a
// transition, a Detail says so. The last one of each layer therefore holds, whatever transitions are lost.
#pragma once

#include "src/machine.h"

namespace statescope::hook {

class Recorder;
struct Hook;

/// Of the top visit. An empty or null text takes it back.
void setDetail(Hook& hook, Machine& machine, const char* text);

inline bool touchesDetails(const Machine& machine, const Change& change) {
    return machine.details.size() > change.kept;
}

/// These two are for a change that touches details: the first before it is recorded, so that no reader takes
/// an old visit's detail for a new one's, and the second after.
void withdrawDetails(Recorder& recorder, Machine& machine, const Change& change);
void moveDetails(Recorder& recorder, Machine& machine, const Change& change);

void freeDetails(Recorder& recorder, Machine& machine);

} // namespace statescope::hook
