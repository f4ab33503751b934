// Keeping breakpoints, and counting their hits.
#include "src/control/breakpoints.h"

#include "src/control/condition.h"
#include "src/hook.h"

namespace statescope::hook {
namespace {

using format::Test;
using Status = EmptyingMatch::Status;

constexpr uint32_t kInterrupts = format::SetBreakpoint::kHold | format::SetBreakpoint::kTrap;

/// Counts hits, and returns whether they stop the game.
bool hit(Hook& hook, Breakpoint& breakpoint, const Machine& machine, uint32_t times = 1) {
    const uint32_t wanted = breakpoint.settings.hit;
    const uint32_t before = breakpoint.hits;
    breakpoint.hits += times;
    hook.clients.notify();
    if (wanted != 0 && (wanted <= before || wanted > breakpoint.hits))
        return false;
    breakpoint.triggered = true;
    wantStop(hook, format::StopReason::Breakpoint, machine.instance);
    return true;
}

EmptyingMatch* findEmptyingMatch(Machine& machine, const Breakpoint& breakpoint) {
    for (EmptyingMatch& match : machine.emptyingMatches) {
        if (match.breakpoint == breakpoint.serial)
            return &match;
    }
    return nullptr;
}

/// For a match with a transition that empties the stack. Returns whether the hit is put off.
bool rememberEmptyingMatch(Hook& hook, Machine& machine, const Breakpoint& breakpoint,
                           const Condition& condition) {
    if (!condition.has(Test::To)) {
        if (condition.has(Test::From))
            machine.emptyingMatches.push({breakpoint.serial, Status::Hit});
        return false;
    }
    // A hold or a trap is wanted inside the call, so it cannot wait for the frame to end.
    const bool waits = (breakpoint.settings.flags & kInterrupts) == 0;
    if (!machine.emptyingMatches.push({breakpoint.serial, waits ? Status::Deferred : Status::Provisional}))
        return false;
    hook.breakpoints.anyDeferred |= waits;
    return waits;
}

} // namespace

const char* setBreakpoint(Hook& hook, Client& client, const format::SetBreakpoint& settings,
                          std::string_view bytes) {
    Condition condition;
    if (settings.breakpoint == 0 || !condition.read(settings, bytes))
        return "The game's hook does not understand this breakpoint. It may be older than the inspector.";
    auto* copy = static_cast<char*>(std::malloc(condition.size + 1));
    if (!copy || !client.breakpoints.reserve(client.breakpoints.size() + 1)) {
        std::free(copy);
        return "The game is out of memory.";
    }
    if (!clearBreakpoint(hook, client, settings.breakpoint) && client.breakpoints.size() == kMaxBreakpoints) {
        std::free(copy);
        return "There are 256 breakpoints already. Remove one first.";
    }
    if (condition.size > 0)
        std::memcpy(copy, bytes.data(), condition.size);
    client.breakpoints.push({settings, copy, condition.size, ++hook.breakpoints.lastSerial, 0, 0, false});
    ++hook.breakpoints.count;
    return nullptr;
}

bool clearBreakpoint(Hook& hook, Client& client, uint32_t number) {
    for (size_t i = 0; i < client.breakpoints.size(); ++i) {
        if (client.breakpoints[i].settings.breakpoint == number) {
            std::free(client.breakpoints[i].condition);
            client.breakpoints.erase(i);
            --hook.breakpoints.count;
            return true;
        }
    }
    return false;
}

void clearBreakpoints(Hook& hook, Client& client) {
    while (!client.breakpoints.empty())
        clearBreakpoint(hook, client, client.breakpoints[0].settings.breakpoint);
}

Interruption checkBreakpoints(Hook& hook, Machine& machine, const Change* change, bool newId, int32_t id) {
    const Change none{format::TransitionKind::Returned, machine.layers.size(), nullptr, 0, id};
    const Change& made = change ? *change : none;
    const format::NameId top = made.depth() > 0 ? made.stateAt(machine, made.depth() - 1) : format::kNoName;
    const bool refills = machine.edges.edgeOf(machine.top(), top, hook.recorder.frame()).refills;
    const size_t fromDepth = refills ? machine.emptiedDepth : machine.layers.size();
    const bool empties = change && change->depth() == 0;
    if (empties)
        machine.emptyingMatches.clear();

    Interruption interruption{0, machine.instance};
    Condition condition;
    for (Client* client : hook.clients) {
        const format::Shape shape = client->shapeOf(machine, hook.recorder.names);
        // A set's members open and close one by one, so its edges are certain at once.
        const bool isSet = shape == format::Shape::Set;
        if (isSet && change && change->onlyReorders(machine))
            continue;
        const Occasion occasion{hook.recorder.names, machine, made, shape, fromDepth, newId};
        for (Breakpoint& breakpoint : client->breakpoints) {
            const EmptyingMatch* earlier = refills ? findEmptyingMatch(machine, breakpoint) : nullptr;
            if (earlier && earlier->status == Status::Hit)
                continue;
            // A refill takes the edge to the empty stack back, as in the graph.
            if (earlier && earlier->status == Status::Provisional) {
                --breakpoint.hits;
                hook.clients.notify();
            }
            condition.read(breakpoint.settings, {breakpoint.condition, breakpoint.conditionSize});
            const uint32_t times =
                change || condition.has(Test::Returned) ? countMatches(condition, occasion) : 0;
            if (times == 0)
                continue;
            const bool putOff =
                empties && !isSet && rememberEmptyingMatch(hook, machine, breakpoint, condition);
            if (!putOff && hit(hook, breakpoint, machine, times))
                interruption.flags |= breakpoint.settings.flags & kInterrupts;
        }
    }
    return interruption;
}

void confirmEmptied(Hook& hook, Machine& machine) {
    if (!machine.layers.empty() || machine.emptyingMatches.empty())
        return;
    for (Client* client : hook.clients) {
        for (Breakpoint& breakpoint : client->breakpoints) {
            EmptyingMatch* match = findEmptyingMatch(machine, breakpoint);
            if (match && match->status == Status::Deferred) {
                match->status = Status::Provisional;
                hit(hook, breakpoint, machine);
            }
        }
    }
}

void confirmAllEmptied(Hook& hook) {
    hook.breakpoints.anyDeferred = false;
    for (Machine& machine : hook.machines)
        confirmEmptied(hook, machine);
}

} // namespace statescope::hook
