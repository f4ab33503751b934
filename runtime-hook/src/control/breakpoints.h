// Breakpoints. The game checks them itself, inside the call that makes a transition, or gives a detail or a
// value.
#pragma once

#include "src/control/run_control.h"

namespace statescope::hook {

struct Client;
struct Reading;

struct Breakpoint {
    format::SetBreakpoint settings;
    /// What followed the settings in the command, checked.
    char* condition;
    size_t conditionSize;
    /// Unique among all clients' breakpoints, past and present.
    uint32_t serial;
    uint32_t hits;
    uint32_t hitsSent;
    /// It is a cause of the present or coming stop.
    bool triggered;
    /// See Condition::waitsForValues().
    bool waitsForValues;
};

/// The breakpoints themselves belong to their clients.
struct BreakpointState {
    /// Of all clients together.
    size_t count = 0;
    uint32_t lastSerial = 0;
    /// Those of them that wait for values.
    uint16_t onValues = 0;
    /// An instance may have a deferred EmptyingMatch.
    bool anyDeferred = false;
};

/// Null if it was set, else why not. `condition` is what followed the settings in the command.
const char* setBreakpoint(Hook& hook, Client& client, const format::SetBreakpoint& settings,
                          std::string_view condition);
bool clearBreakpoint(Hook& hook, Client& client, uint32_t number);
void clearBreakpoints(Hook& hook, Client& client);

/// Before the machine's stack is changed. `change` is null for a returned ID that changes nothing, and
/// `newId` says that an update returned `id` and another one the time before.
Interruption checkBreakpoints(Hook& hook, Machine& machine, const Change* change, bool newId, int32_t id);

/// Before the top visit's detail, or a watched value, becomes another. The second is needed only while
/// BreakpointState::onValues is not 0, and names the instance only if the game is to stop.
Interruption checkDetailBreakpoints(Hook& hook, Machine& machine, std::string_view detail);
Interruption checkValueBreakpoints(Hook& hook, Machine& machine, const WatchedValue& value,
                                   const Reading& next);

/// Hits the breakpoints on an edge to the empty stack, if the instance's stack is still empty. For when its
/// frame ends or it is closed, since only then is that edge certain.
void confirmEmptied(Hook& hook, Machine& machine);
void confirmAllEmptied(Hook& hook);

} // namespace statescope::hook
