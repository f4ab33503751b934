// Ticks, and stopping and resuming the game.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// What a breakpoint wants done inside the call that met it.
struct Interruption {
    bool hold = false;
    bool trap = false;

    bool any() const { return hold || trap; }
};

/// Whether to run a frame. Releases the lock while a recipe runs.
bool tick(Hook& hook);
/// Releases the lock until the game may go on.
void interrupt(Hook& hook, uint32_t instance, Interruption interruption);
/// Releases the lock until a client says go, or the time is up. False if it was up.
bool waitForGo(Hook& hook, double seconds);

/// Has the next tick stop the game.
void wantStop(Hook& hook, format::StopReason reason, uint32_t instance);
/// For running to the next transition.
void noticeTransition(Hook& hook, const Machine& machine);
/// Pauses at once; for the thread that is in a tick.
void pauseNow(Hook& hook, format::StopReason reason);
/// Lets the game run, and drops any step or run to a transition.
void resume(Hook& hook);
void beginWaiting(Hook& hook);
void endWaiting(Hook& hook);

void answer(Hook& hook, Peer& peer, uint32_t command, bool ok, std::string_view message = {});
/// Answers every command that waits for the game to stop.
void answerWaiters(Hook& hook, bool ok, std::string_view message = {});

} // namespace statescope::hook
