// What reaches each layer in a frame. Amounts add up in the instance; only a new pattern, or a sample, is
// written.
#pragma once

#include "src/record/recorder.h"

namespace statescope::hook {

struct Hook;

struct DispatchState {
    /// The instances that something reached in this frame or the last.
    base::Array<Machine*, 8> machines;
    /// The times gathered and not yet recorded.
    base::Array<format::Cost> costs;
    /// The sample round in which costs were last recorded.
    uint32_t costsRound = 0;
    /// A machine whose timed dispatch ends with the next one.
    Machine* lastTimed = nullptr;
    uint32_t sampleRound = 0;
    uint32_t samplesLeft = 0;
    /// No tick has come since the round began, so the next is likely to write.
    bool roundIsNew = false;

    /// Lets the next frames record their exact amounts. Called a few times a second while a client is
    /// attached.
    void beginSampleRound() {
        // So that thousands of instances do not flood the history with samples.
        constexpr uint32_t kSamplesPerRound = 64;
        ++sampleRound;
        roundIsNew = true;
        samplesLeft = kSamplesPerRound;
    }
};

/// Whether this thread may call addDispatch() without the lock.
inline bool isDispatchOpen(const Machine& machine) {
    return machine.dispatches.openTo() == platform::threadId();
}

inline void addDispatch(Machine& machine, size_t layer, format::Phase phase, double amount) {
    statescope_add_(&machine.dispatches.sums, layer, static_cast<unsigned>(phase), amount);
}

/// How many machines a tick has on their way from memory.
constexpr size_t kMachinesAhead = 4;

inline void prefetchDispatches(const Machine* machine) {
    base::prefetch<sizeof(Dispatches)>(machine);
}

/// Ahead of endDispatchFrames().
inline void prefetchDispatchFrames(DispatchState& state, Recorder& recorder) {
    for (size_t i = 0; i < kMachinesAhead && i < state.machines.size(); ++i)
        prefetchDispatches(state.machines[i]);
    if (STATESCOPE_RARELY(state.roundIsNew))
        base::prefetch<2 * base::kCacheLine>(recorder.journal.ring(journal::DispatchRing).next());
    state.roundIsNew = false;
}

/// For when isDispatchOpen() says no.
void openDispatch(Hook& hook, Machine& machine, size_t layer, format::Phase phase, double amount);
void endTimedDispatch(Hook& hook, Machine& machine);

// These use the hook's latest stamp.

/// At a tick, for the machines that this thread dispatches to.
void endDispatchFrames(Hook& hook, int64_t nextFrame);
/// Has the next dispatch of any other thread than the tick's end its machine's frame.
void closeToOtherThreads(Hook& hook);
/// At a poll.
void endDispatchFrame(Hook& hook, Machine& machine);
/// Before a transition that leaves the stack `depth` deep.
void splitDispatchFrame(Hook& hook, Machine& machine, size_t depth);
/// At a pause: the last frame's exact amounts, and the times gathered.
void sampleDispatches(Hook& hook);
void stopDispatching(Hook& hook, Machine& machine);

} // namespace statescope::hook
