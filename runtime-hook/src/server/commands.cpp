// Reading and carrying out commands. Nothing in them is trusted.
#include "src/server/commands.h"

#include "src/control/breakpoints.h"
#include "src/control/recipes.h"

namespace statescope::hook {
namespace {

using format::RunAction;

constexpr size_t kMaxAwaitingStop = 1024;
constexpr std::string_view kUnknownCommand =
    "The game's hook does not know this command. Rebuild the game with a newer StateScope.";

void awaitStop(Hook& hook, Peer& peer, uint32_t command) {
    if (peer.awaitingStop.size() == kMaxAwaitingStop || !peer.awaitingStop.push(command))
        answer(hook, peer, command, false, "Too many commands are waiting for the game to stop.");
}

void obeyRun(Hook& hook, Peer& peer, const format::Run& run, std::string_view machine) {
    if (run.action > RunAction::Next)
        return answer(hook, peer, run.command, false, kUnknownCommand);
    if (run.action == RunAction::Go) {
        endWaiting(hook);
        return answer(hook, peer, run.command, true);
    }
    peer.controlling = true;
    RunControl& control = hook.control;
    if (run.action == RunAction::Pause) {
        if (control.state == format::RunState::Paused || control.state == format::RunState::Held)
            return answer(hook, peer, run.command, true);
        wantStop(hook, format::StopReason::Pause, 0);
        return awaitStop(hook, peer, run.command);
    }

    keepRunningAfterJobs(hook);
    resume(hook);
    if (run.action == RunAction::Continue) {
        answerWaiters(hook, false, "The game was told to continue before it had stopped.");
        return answer(hook, peer, run.command, true);
    }
    if (run.action == RunAction::Step) {
        control.stepsLeft = run.frames;
    } else {
        control.stopAtTransition = true;
        control.transitionMachine.clear().add(machine);
    }
    awaitStop(hook, peer, run.command);
}

void updateCapture(Hook& hook) {
    uint32_t flags = 0;
    for (const Peer* peer : hook.peers)
        flags |= peer->capture;
    hook.capture.store(flags, std::memory_order_relaxed);
}

} // namespace

bool obey(Hook& hook, Peer& peer, const format::Record& record) {
    format::Fields fields(record);
    if (record.kind == format::Run::kKind) {
        const auto run = fields.take<format::Run>();
        const std::string_view machine = fields.text(run.machineSize);
        if (fields.ok())
            obeyRun(hook, peer, run, machine);
    } else if (record.kind == format::SetBreakpoint::kKind) {
        const auto settings = fields.take<format::SetBreakpoint>();
        if (!fields.ok())
            return false;
        const char* error = setBreakpoint(hook, peer, settings, fields.text(fields.remaining()));
        peer.controlling |= error == nullptr;
        answer(hook, peer, settings.command, error == nullptr, error ? error : "");
    } else if (record.kind == format::ClearBreakpoint::kKind) {
        const auto clear = fields.take<format::ClearBreakpoint>();
        const bool found = clearBreakpoint(hook, peer, clear.breakpoint);
        answer(hook, peer, clear.command, found, found ? "" : "There is no such breakpoint.");
    } else if (record.kind == format::Force::kKind) {
        const auto force = fields.take<format::Force>();
        const std::string_view request = fields.text(force.recipeSize);
        if (fields.ok())
            requestRecipe(hook, peer, force, request);
    } else if (record.kind == format::Capture::kKind) {
        const auto capture = fields.take<format::Capture>();
        peer.capture = capture.flags;
        updateCapture(hook);
        answer(hook, peer, capture.command, true);
    } else if (record.kind > format::Seek::kKind) {
        answer(hook, peer, fields.take<uint32_t>(), false, kUnknownCommand);
    } else {
        return false;
    }
    return fields.ok();
}

format::Status statusFor(Hook& hook, const Peer& peer) {
    const RunControl& control = hook.control;
    format::Status status{hook.stamp(), control.stops, 0, 0, control.state, control.reason, 0};
    if (control.reason == format::StopReason::None)
        return status;
    status.instance = control.instance;
    for (const Breakpoint& breakpoint : peer.breakpoints) {
        if (breakpoint.triggered && status.breakpoint == 0 &&
            control.reason == format::StopReason::Breakpoint)
            status.breakpoint = breakpoint.settings.breakpoint;
    }
    return status;
}

bool gatherNews(Hook& hook, Peer& peer, base::Bytes& out) {
    bool ok = true;
    for (Breakpoint& breakpoint : peer.breakpoints) {
        if (breakpoint.hits != breakpoint.hitsSent)
            ok = ok && appendRecord(out, format::Hits{breakpoint.settings.breakpoint, breakpoint.hits});
        breakpoint.hitsSent = breakpoint.hits;
    }
    const format::Status status = statusFor(hook, peer);
    if (peer.replies.empty())
        return ok && appendRecord(out, status);
    format::Record reply;
    for (std::string_view rest = base::view(peer.replies);
         format::frontRecord(rest, reply) == format::Framing::Whole; rest.remove_prefix(reply.bytes.size()))
        ok = ok && appendRecord(out, status) && base::append(out, reply.bytes);
    peer.replies.clear();
    return ok;
}

void dismissPeer(Hook& hook, Peer& peer) {
    clearBreakpoints(hook, peer);
    disownJobs(hook, peer, {});
    hook.peers.eraseIf([&peer](const Peer* other) { return other == &peer; });
    updateCapture(hook);
    if (!peer.controlling)
        return;
    for (const Peer* other : hook.peers) {
        if (other->controlling)
            return;
    }
    keepRunningAfterJobs(hook);
    // A game that is waiting for a go goes on waiting.
    const bool waiting = hook.control.state == format::RunState::Waiting;
    resume(hook);
    if (waiting)
        beginWaiting(hook);
}

} // namespace statescope::hook
