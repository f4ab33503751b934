// Breakpoints, judged inside the game.
#pragma once

#include "src/control/run_control.h"

namespace statescope::hook {

/// Null if it was set, else why not. `condition` is what followed the settings in the command.
const char* setBreakpoint(Hook& hook, Peer& peer, const format::SetBreakpoint& settings,
                          std::string_view condition);
bool clearBreakpoint(Hook& hook, Peer& peer, uint32_t number);
void clearBreakpoints(Hook& hook, Peer& peer);

/// Before the machine's stack is changed. `change` is null for a returned ID that changes nothing, and
/// `newId` says that an update returned `id` and another one the time before.
Interruption judgeBreakpoints(Hook& hook, const Machine& machine, const Change* change, bool newId,
                              int32_t id);

} // namespace statescope::hook
