// What reaches each layer in a frame. Amounts add up in the instance; only a new pattern, or a sample, is
// written.
#pragma once

#include "src/record/recorder.h"

namespace statescope::hook {

struct Hook;

struct DispatchState {
    /// The instances that something reached in this frame or the last.
    base::Array<Machine*> machines;
    /// The times gathered and not yet recorded.
    base::Array<format::Cost> costs;
    /// The sample round in which costs were last recorded.
    uint32_t costsRound = 0;
    /// A machine whose timed dispatch ends with the next one.
    Machine* lastTimed = nullptr;
    uint32_t sampleRound = 0;
    uint32_t samplesLeft = 0;

    /// Lets the next frames record their exact amounts. Called a few times a second while a client is
    /// attached.
    void beginSampleRound() {
        // So that thousands of instances do not flood the history with samples.
        constexpr uint32_t kSamplesPerRound = 64;
        ++sampleRound;
        samplesLeft = kSamplesPerRound;
    }
};

/// Whether this thread may call addDispatch() without the lock.
inline bool isDispatchOpen(const Recorder& recorder, const Machine& machine) {
    const Dispatches& dispatches = machine.dispatches;
    return dispatches.thread.load(std::memory_order_relaxed) == platform::threadId() &&
           dispatches.openFrame == recorder.frame();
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
