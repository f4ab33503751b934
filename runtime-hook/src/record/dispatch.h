// What reaches each layer in a frame. Amounts add up in the instance; only a new pattern, or a sample, is
// written.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// Whether this thread may call addDispatch() without the lock.
inline bool isDispatchOpen(const Hook& hook, const Machine& machine) {
    const Dispatches& dispatches = machine.dispatches;
    return dispatches.thread.load(std::memory_order_relaxed) == platform::threadId() &&
           dispatches.openFrame == hook.frameNow();
}

inline void addDispatch(Machine& machine, size_t layer, format::Phase phase, double amount) {
    Dispatches& dispatches = machine.dispatches;
    if (layer >= dispatches.current.size())
        return;
    format::DispatchLayer& target = dispatches.current[layer];
    target.amount[static_cast<int>(phase)] += static_cast<float>(amount);
    target.reached |= static_cast<uint8_t>(1U << static_cast<int>(phase));
    if (phase == format::Phase::Render && target.drawOrder == 0)
        target.drawOrder = ++dispatches.drawn;
    else if (phase == format::Phase::Input && amount != 0)
        machine.inputSinceRequest = true;
}

/// For when isDispatchOpen() says no.
void openDispatch(Hook& hook, Machine& machine, size_t layer, format::Phase phase, double amount);
void endTimedDispatch(Hook& hook, Machine& machine);

// These use the hook's latest stamp.

/// At a tick, for the machines that this thread dispatches to.
void endDispatchFrames(Hook& hook, int64_t nextFrame);
/// At a poll.
void endDispatchFrame(Hook& hook, Machine& machine);
/// Before a transition that leaves the stack `depth` deep.
void splitDispatchFrame(Hook& hook, Machine& machine, size_t depth);
/// At a pause: the last frame's exact amounts, and the times gathered.
void sampleDispatches(Hook& hook);
void stopDispatching(Hook& hook, Machine& machine);

} // namespace statescope::hook
