// Keeping breakpoints, and counting their hits.
#include "src/control/breakpoints.h"

#include "src/control/value_condition.h"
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

/// Among the first `count` that the instance remembers.
bool hasDetailMatch(const Machine& machine, size_t count, const Breakpoint& breakpoint) {
    for (size_t i = 0; i < count; ++i) {
        if (machine.detailMatches[i] == breakpoint.serial)
            return true;
    }
    return false;
}

/// What a later call will need to know of this transition; see Machine::detailMatches.
bool leavesDetailMatch(const Condition& condition, Occasion occasion) {
    const Machine& machine = occasion.machine;
    if (occasion.change.depth() == 0)
        return condition.fitsDetail(Test::From, machine.detailAt(machine.layers.size() - 1));
    occasion.assumesDetail = true;
    return countMatches(condition, occasion) > 0;
}

/// For a condition that needs to know no more of a transition than that it began the top visit.
bool matchesEnteringTop(const Condition& condition, const Names& names, const Machine& machine,
                        format::Shape shape) {
    if (condition.has(Test::From) || condition.has(Test::To) || condition.has(Test::Leave) ||
        condition.has(Test::Returned))
        return false;
    const format::TransitionEntry top{machine.top(), format::TransitionEntry::kNewVisit, 0, 0};
    const Change entering{format::TransitionKind::Push, machine.layers.size() - 1, &top, 1, 0};
    return countMatches(condition, {names, machine, entering, shape, entering.kept, false, true}) > 0;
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
    client.breakpoints.push({settings, copy, condition.size, ++hook.breakpoints.lastSerial, 0, 0, false,
                             condition.waitsForValues()});
    ++hook.breakpoints.count;
    if (condition.waitsForValues())
        ++hook.breakpoints.onValues;
    return nullptr;
}

bool clearBreakpoint(Hook& hook, Client& client, uint32_t number) {
    for (size_t i = 0; i < client.breakpoints.size(); ++i) {
        if (client.breakpoints[i].settings.breakpoint == number) {
            if (client.breakpoints[i].waitsForValues)
                --hook.breakpoints.onValues;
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
    const size_t oldDetailMatches = change ? machine.detailMatches.size() : 0;

    Interruption interruption{0, machine.instance};
    Condition condition;
    for (Client* client : hook.clients) {
        const format::Shape shape = client->shapeOf(machine, hook.recorder.names);
        // A set's members open and close one by one, so its edges are certain at once.
        const bool isSet = shape == format::Shape::Set;
        if (isSet && change && change->onlyReorders(machine))
            continue;
        Occasion occasion{hook.recorder.names, machine, made, shape, fromDepth, newId};
        for (Breakpoint& breakpoint : client->breakpoints) {
            const EmptyingMatch* earlier = refills ? findEmptyingMatch(machine, breakpoint) : nullptr;
            if (breakpoint.waitsForValues || (earlier && earlier->status == Status::Hit))
                continue;
            // A refill takes the edge to the empty stack back, as in the graph.
            if (earlier && earlier->status == Status::Provisional) {
                --breakpoint.hits;
                hook.clients.notify();
            }
            condition.read(breakpoint.settings, {breakpoint.condition, breakpoint.conditionSize});
            occasion.emptiedDetailFits = refills && hasDetailMatch(machine, oldDetailMatches, breakpoint);
            if (change && condition.has(Test::Detail) && leavesDetailMatch(condition, occasion))
                machine.detailMatches.push(breakpoint.serial);
            const uint32_t times =
                change || condition.has(Test::Returned) ? countMatches(condition, occasion) : 0;
            if (times == 0 || !valuesHold(condition, occasion.names, machine))
                continue;
            const bool putOff =
                empties && !isSet && rememberEmptyingMatch(hook, machine, breakpoint, condition);
            if (!putOff && hit(hook, breakpoint, machine, times))
                interruption.flags |= breakpoint.settings.flags & kInterrupts;
        }
    }
    if (oldDetailMatches > 0)
        machine.detailMatches.erase(0, oldDetailMatches);
    return interruption;
}

Interruption checkDetailBreakpoints(Hook& hook, Machine& machine, std::string_view detail) {
    const Names& names = hook.recorder.names;
    Interruption interruption{0, machine.instance};
    Condition condition;
    const auto fits = [&](std::string_view text) {
        return condition.fitsDetail(Test::Enter, text) && condition.fitsDetail(Test::To, text);
    };
    for (Client* client : hook.clients) {
        for (Breakpoint& breakpoint : client->breakpoints) {
            condition.read(breakpoint.settings, {breakpoint.condition, breakpoint.conditionSize});
            if (!fits(detail) || fits(machine.detailAt(machine.layers.size() - 1)) ||
                !valuesHold(condition, names, machine))
                continue;
            const bool matches =
                hasDetailMatch(machine, machine.detailMatches.size(), breakpoint) ||
                matchesEnteringTop(condition, names, machine, client->shapeOf(machine, names));
            if (matches && hit(hook, breakpoint, machine))
                interruption.flags |= breakpoint.settings.flags & kInterrupts;
        }
    }
    return interruption;
}

Interruption checkValueBreakpoints(Hook& hook, Machine& machine, const WatchedValue& value,
                                   const Reading& next) {
    const Names& names = hook.recorder.names;
    const Change none{format::TransitionKind::Returned, machine.layers.size(), nullptr, 0, 0};
    Interruption interruption;
    Condition condition;
    for (Client* client : hook.clients) {
        for (Breakpoint& breakpoint : client->breakpoints) {
            if (!breakpoint.waitsForValues)
                continue;
            condition.read(breakpoint.settings, {breakpoint.condition, breakpoint.conditionSize});
            if (valuesComeToHold(condition, names, machine, value, next) &&
                countMatches(condition,
                             {names, machine, none, client->shapeOf(machine, names), none.kept, false}) > 0 &&
                hit(hook, breakpoint, machine))
                interruption = {interruption.flags | (breakpoint.settings.flags & kInterrupts),
                                machine.instance};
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
