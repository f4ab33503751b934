// Keeping breakpoints, and matching them against a transition.
#include "src/control/breakpoints.h"

#include "src/hook.h"

namespace statescope::hook {
namespace {

using format::Test;
using Status = EmptyingMatch::Status;

constexpr size_t kMaxClauses = 32;
constexpr uint32_t kInterrupts = format::SetBreakpoint::kHold | format::SetBreakpoint::kTrap;

/// A breakpoint's condition, read from the bytes that its client sent.
struct Condition {
    struct Clause {
        Test test;
        int32_t number;
        std::string_view state;
    };

    std::string_view machine;
    Clause clauses[kMaxClauses];
    size_t count = 0;
    /// The bytes that it took up.
    size_t size = 0;

    bool read(const format::SetBreakpoint& settings, std::string_view bytes) {
        if (settings.clauseCount > kMaxClauses || settings.machineSize > bytes.size())
            return false;
        machine = base::firstBytes(bytes, settings.machineSize);
        size = settings.machineSize;
        for (count = 0; count < settings.clauseCount; ++count) {
            format::Clause clause{};
            if (bytes.size() - size < sizeof clause)
                return false;
            std::memcpy(&clause, bytes.data() + size, sizeof clause);
            size += sizeof clause;
            if (clause.test > Test::Returned || clause.stateSize > bytes.size() - size)
                return false;
            clauses[count] = {clause.test, clause.number, {bytes.data() + size, clause.stateSize}};
            size += clause.stateSize;
        }
        return true;
    }

    const Clause* begin() const { return clauses; }
    const Clause* end() const { return clauses + count; }

    bool has(Test test) const {
        for (const Clause& clause : *this) {
            if (clause.test == test)
                return true;
        }
        return false;
    }
};

struct ConditionMatcher {
    const Hook& hook;
    const Machine& machine;
    const Change& change;
    format::Edge<format::NameId> edge;
    const Condition& condition;
    bool newId;
    int32_t id;

    /// The empty stack has the empty name.
    bool is(format::NameId state, std::string_view name) const {
        return hook.recorder.names.text(state) == base::clipped(name, kMaxNameSize);
    }

    template <class StateAt>
    bool isOverAll(size_t layer, StateAt stateAt) const {
        for (const Condition::Clause& clause : condition) {
            bool found = clause.test != Test::Over;
            for (size_t below = 0; below < layer && !found; ++below)
                found = is(stateAt(below), clause.state);
            if (!found)
                return false;
        }
        return true;
    }

    bool isOverAllAfter(size_t layer) const {
        return isOverAll(layer, [this](size_t below) { return change.stateAt(machine, below); });
    }

    bool enters(std::string_view name) const {
        for (size_t layer = change.kept; layer < change.depth(); ++layer) {
            if (change.enters(layer) && is(change.stateAt(machine, layer), name) && isOverAllAfter(layer))
                return true;
        }
        return false;
    }

    bool leaves(std::string_view name) const {
        for (size_t layer = change.kept; layer < machine.layers.size(); ++layer) {
            if (is(machine.layers[layer].state, name) && change.leaves(layer) &&
                isOverAll(layer, [this](size_t below) { return machine.layers[below].state; }))
                return true;
        }
        return false;
    }

    bool meets(const Condition::Clause& clause) const {
        const auto depth = static_cast<int32_t>(change.depth());
        switch (clause.test) {
        case Test::Enter:
            return enters(clause.state);
        case Test::Leave:
            return leaves(clause.state);
        case Test::Over:
            return condition.has(Test::Enter) || condition.has(Test::Leave) ||
                   (depth > 0 && isOverAllAfter(change.depth() - 1));
        case Test::From:
            return is(edge.from, clause.state);
        case Test::To:
            return is(edge.to, clause.state);
        case Test::DepthAbove:
            return depth > clause.number;
        case Test::DepthBelow:
            return depth < clause.number;
        case Test::DepthEquals:
            return depth == clause.number;
        case Test::Returned:
            return newId && id == clause.number;
        }
        return false;
    }

    bool matches() const {
        if (!condition.machine.empty() && !is(machine.name, condition.machine))
            return false;
        for (const Condition::Clause& clause : condition) {
            if (!meets(clause))
                return false;
        }
        return true;
    }
};

/// Counts a hit, and returns whether it stops the game.
bool hit(Hook& hook, Breakpoint& breakpoint, const Machine& machine) {
    const format::SetBreakpoint& settings = breakpoint.settings;
    ++breakpoint.hits;
    hook.clients.notify();
    if (settings.hit != 0 && settings.hit != breakpoint.hits)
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
    const auto edge = machine.edges.edgeOf(machine.top(), top, hook.recorder.frame());
    const bool empties = change && change->depth() == 0;
    if (empties)
        machine.emptyingMatches.clear();

    Interruption interruption{0, machine.instance};
    Condition condition;
    const ConditionMatcher matcher{hook, machine, made, edge, condition, newId, id};
    for (Client* client : hook.clients) {
        for (Breakpoint& breakpoint : client->breakpoints) {
            const EmptyingMatch* earlier = edge.refills ? findEmptyingMatch(machine, breakpoint) : nullptr;
            if (earlier && earlier->status == Status::Hit)
                continue;
            // A refill takes the edge to the empty stack back, as in the graph.
            if (earlier && earlier->status == Status::Provisional) {
                --breakpoint.hits;
                hook.clients.notify();
            }
            condition.read(breakpoint.settings, {breakpoint.condition, breakpoint.conditionSize});
            if ((!change && !condition.has(Test::Returned)) || !matcher.matches())
                continue;
            const bool putOff = empties && rememberEmptyingMatch(hook, machine, breakpoint, condition);
            if (!putOff && hit(hook, breakpoint, machine))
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
