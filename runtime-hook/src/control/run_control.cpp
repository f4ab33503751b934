// Ticks, and stopping and resuming the game.
#include "src/control/run_control.h"

#include "src/control/recipes.h"
#include "src/record/dispatch.h"
#include "src/record/watches.h"

namespace statescope::hook {
namespace {

using format::RunState;
using format::StopReason;

/// Blocking polls, so that the streamer never has to wake a game's thread or wait for it.
void sleepUnlocked(Hook& hook, int microseconds) {
    const Unlocked unlocked(hook.lock);
    platform::sleepUs(microseconds);
}

void setRunState(Hook& hook, RunState state) {
    const bool wasRunning = hook.control.state == RunState::Running;
    if (wasRunning && state != RunState::Running)
        hook.clock.freeze();
    else if (!wasRunning && state == RunState::Running)
        hook.clock.thaw();
    hook.control.state = state;
    base::publish(hook.journal.counters().runState, static_cast<uint64_t>(state));
    hook.announce();
}

void cancelRuns(RunControl& control) {
    control.stepsLeft = -1;
    control.stopAtTransition = false;
}

void stop(Hook& hook, RunState state, StopReason reason) {
    RunControl& control = hook.control;
    control.reason = reason;
    control.wanted = StopReason::None;
    ++control.stops;
    cancelRuns(control);
    setRunState(hook, control.state == RunState::Held ? RunState::Held : state);
    hook.stamp();
    recordAllWatches(hook);
    if (state == RunState::Paused)
        sampleDispatches(hook);
    answerWaiters(hook, true);
    suspendJobs(hook, state == RunState::Held);
}

void stopIfWanted(Hook& hook) {
    if (hook.control.wanted != StopReason::None)
        stop(hook, RunState::Paused, hook.control.wanted);
}

/// Recipes run before the frame is decided on, so that a breakpoint that they meet still comes first.
bool steer(Hook& hook) {
    RunControl& control = hook.control;
    if (control.stepsLeft == 0)
        wantStop(hook, StopReason::Step, 0);
    finishSettledJobs(hook);
    stopIfWanted(hook);
    runJobsAtTick(hook);
    stopIfWanted(hook);
    if (control.state != RunState::Running || control.stepsLeft == 0)
        return false;
    if (control.stepsLeft > 0)
        --control.stepsLeft;
    return true;
}

} // namespace

bool tick(Hook& hook) {
    hook.tickThread = platform::threadId();
    const format::Stamp at = hook.stamp();
    if (hook.frameHadTransition && !hook.betweenFrames && at.frame > 0)
        hook.write(format::FrameEnd{at, at.timeNs - hook.frameStartNs});
    if (!hook.dispatching.empty() || !hook.costs.empty())
        endDispatchFrames(hook, at.frame + 1);

    if (hook.control.busy() || !hook.jobs.empty() || hook.start.awaitsTick) {
        hook.betweenFrames = true;
        if (!steer(hook))
            return false;
        hook.stamp();
    }
    hook.betweenFrames = false;
    hook.frameHadTransition = false;
    hook.frameStartNs = hook.latest.timeNs;
    hook.latest.frame = hook.frameNow() + 1;
    hook.frame.store(hook.latest.frame, std::memory_order_relaxed);
    base::publish(hook.journal.counters().frame, static_cast<uint64_t>(hook.latest.frame));
    return true;
}

void interrupt(Hook& hook, uint32_t instance, Interruption interruption) {
    const uint32_t resumes = hook.control.resumes;
    if (interruption.hold) {
        hook.control.instance = instance;
        stop(hook, RunState::Held, StopReason::Breakpoint);
    }
    if (interruption.trap) {
        hook.clock.freeze();
        {
            const Unlocked unlocked(hook.lock);
            platform::trapIfDebugged();
        }
        hook.clock.thaw();
    }
    while (interruption.hold && hook.control.resumes == resumes)
        sleepUnlocked(hook, 5000);
}

bool waitForGo(Hook& hook, double seconds) {
    const int64_t startNs = platform::monotonicNs();
    while (hook.control.state == RunState::Waiting) {
        if (static_cast<double>(platform::monotonicNs() - startNs) / 1e9 >= seconds) {
            endWaiting(hook);
            return false;
        }
        sleepUnlocked(hook, 2000);
    }
    return true;
}

void beginWaiting(Hook& hook) {
    setRunState(hook, RunState::Waiting);
}

void endWaiting(Hook& hook) {
    if (hook.control.state == RunState::Waiting)
        setRunState(hook, RunState::Running);
}

void wantStop(Hook& hook, StopReason reason, uint32_t instance) {
    RunControl& control = hook.control;
    // The first cause stands, except that a breakpoint is more worth telling than any other.
    if (control.wanted == StopReason::None ||
        (reason == StopReason::Breakpoint && control.wanted != reason)) {
        control.wanted = reason;
        control.instance = instance;
    }
}

void noticeTransition(Hook& hook, const Machine& machine) {
    const std::string_view wanted = hook.control.transitionMachine.view();
    if (wanted.empty() || wanted == hook.names.text(machine.name))
        wantStop(hook, StopReason::Next, machine.instance);
}

void pauseNow(Hook& hook, StopReason reason) {
    wantStop(hook, reason, 0);
    stopIfWanted(hook);
}

void resume(Hook& hook) {
    RunControl& control = hook.control;
    cancelRuns(control);
    // A breakpoint that has been met, but has not stopped the game yet, still will.
    if (control.state == RunState::Running && control.wanted == StopReason::Breakpoint &&
        hook.breakpointCount > 0)
        return;
    control.reason = control.wanted = StopReason::None;
    control.instance = 0;
    ++control.resumes;
    for (Peer* peer : hook.peers) {
        for (Breakpoint& breakpoint : peer->breakpoints)
            breakpoint.triggered = false;
    }
    setRunState(hook, RunState::Running);
}

void answer(Hook& hook, Peer& peer, uint32_t command, bool ok, std::string_view message) {
    const format::Reply reply{command, ok, static_cast<uint16_t>(message.size())};
    if (char* room = peer.replies.extend(format::recordSize<format::Reply>(message.size())))
        format::encode(room, reply, {message});
    hook.announce();
}

void answerWaiters(Hook& hook, bool ok, std::string_view message) {
    for (Peer* peer : hook.peers) {
        for (const uint32_t command : peer->awaitingStop)
            answer(hook, *peer, command, ok, message);
        peer->awaitingStop.clear();
    }
}

} // namespace statescope::hook
