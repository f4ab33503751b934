// Keeping breakpoints, and matching them against a transition.
#include "src/control/breakpoints.h"

namespace statescope::hook {
namespace {

using format::Test;

constexpr size_t kMaxClauses = 32;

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

struct Judge {
    const Hook& hook;
    const Machine& machine;
    const Change& change;
    const Condition& condition;
    bool newId;
    int32_t id;

    /// The empty stack goes by the empty name.
    bool is(format::NameId state, std::string_view name) const {
        return hook.names.text(state) == base::clipped(name, kMaxNameSize);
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

    /// As in the graph, a stack that was emptied earlier in this frame still counts as it was.
    format::NameId topBefore() const {
        const bool refilled = machine.layers.empty() && machine.changedAt.frame == hook.frameNow();
        return refilled ? machine.topBeforePops : machine.top();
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
            return is(topBefore(), clause.state) || is(machine.top(), clause.state);
        case Test::To:
            return is(depth > 0 ? change.stateAt(machine, change.depth() - 1) : format::kNoName,
                      clause.state);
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

} // namespace

const char* setBreakpoint(Hook& hook, Peer& peer, const format::SetBreakpoint& settings,
                          std::string_view bytes) {
    Condition condition;
    if (settings.breakpoint == 0 || !condition.read(settings, bytes))
        return "The game's hook does not understand this breakpoint. It may be older than the inspector.";
    auto* copy = static_cast<char*>(std::malloc(condition.size + 1));
    if (!copy || !peer.breakpoints.reserve(peer.breakpoints.size() + 1)) {
        std::free(copy);
        return "The game is out of memory.";
    }
    if (!clearBreakpoint(hook, peer, settings.breakpoint) && peer.breakpoints.size() == kMaxBreakpoints) {
        std::free(copy);
        return "There are 256 breakpoints already. Remove one first.";
    }
    if (condition.size > 0)
        std::memcpy(copy, bytes.data(), condition.size);
    peer.breakpoints.push({settings, copy, condition.size, 0, 0, false});
    ++hook.breakpointCount;
    return nullptr;
}

bool clearBreakpoint(Hook& hook, Peer& peer, uint32_t number) {
    for (size_t i = 0; i < peer.breakpoints.size(); ++i) {
        if (peer.breakpoints[i].settings.breakpoint == number) {
            std::free(peer.breakpoints[i].condition);
            peer.breakpoints.erase(i);
            --hook.breakpointCount;
            return true;
        }
    }
    return false;
}

void clearBreakpoints(Hook& hook, Peer& peer) {
    while (!peer.breakpoints.empty())
        clearBreakpoint(hook, peer, peer.breakpoints[0].settings.breakpoint);
}

Interruption judgeBreakpoints(Hook& hook, const Machine& machine, const Change* change, bool newId,
                              int32_t id) {
    const Change none{format::TransitionKind::Returned, machine.layers.size(), nullptr, 0, id};
    Interruption interruption;
    Condition condition;
    const Judge judge{hook, machine, change ? *change : none, condition, newId, id};
    for (Peer* peer : hook.peers) {
        for (Breakpoint& breakpoint : peer->breakpoints) {
            const format::SetBreakpoint& settings = breakpoint.settings;
            condition.read(settings, {breakpoint.condition, breakpoint.conditionSize});
            if ((!change && !condition.has(Test::Returned)) || !judge.matches())
                continue;
            ++breakpoint.hits;
            hook.announce();
            if (settings.hit != 0 && settings.hit != breakpoint.hits)
                continue;
            breakpoint.triggered = true;
            interruption.hold |= (settings.flags & format::SetBreakpoint::kHold) != 0;
            interruption.trap |= (settings.flags & format::SetBreakpoint::kTrap) != 0;
            wantStop(hook, format::StopReason::Breakpoint, machine.instance);
        }
    }
    return interruption;
}

} // namespace statescope::hook
