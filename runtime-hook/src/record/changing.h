// The steps of a transition that call nothing, and the transition that needs no others.
#pragma once

#include "format/requests.h"
#include "src/hook.h"
#include "src/record/details.h"

namespace statescope::hook {

inline format::TransitionEntry newVisit(format::NameId state, const void* token) {
    return {state, format::TransitionEntry::kNewVisit, 0, reinterpret_cast<uintptr_t>(token)};
}

/// `entry` is for an operation that enters a state.
inline Change changeBy(format::Op op, size_t depth, const format::TransitionEntry& entry) {
    using format::TransitionKind;
    const TransitionKind kind = op == format::Op::Push         ? TransitionKind::Push
                                : op == format::Op::Replace    ? TransitionKind::Replace
                                : op == format::Op::SwitchBase ? TransitionKind::SwitchBase
                                                               : TransitionKind::Pop;
    return {kind, format::layersKept(op, depth), &entry, format::entersState(op) ? 1U : 0U, 0};
}

/// Whether a recipe, a breakpoint or a run to the next transition has to see the machine's changes.
inline bool isSteered(const Hook& hook, const Machine& machine) {
    return (hook.recipes.jobs.size() | machine.forcedRequests.size() | hook.breakpoints.count) != 0 ||
           hook.control.stopAtTransition;
}

inline size_t recordSizeOf(const Change& change) {
    return format::recordSize<format::Transition>(change.count * sizeof(format::TransitionEntry));
}

/// The number of its stores is what limits a transition, so small members are stored together, as words.
template <class... Words>
void storeWords(void* to, Words... words) {
    auto* next = static_cast<char*>(to);
    for (const uint64_t word : {static_cast<uint64_t>(words)...}) {
        std::memcpy(next, &word, sizeof word);
        next += sizeof word;
    }
}

/// After Recorder::prepare().
inline void storeTransition(Hook& hook, const Machine& machine, const Change& change, format::Stamp at,
                            bool forced) {
    static_assert(offsetof(format::Transition, instance) == 16 && offsetof(format::Transition, kind) == 24 &&
                  offsetof(format::Transition, kept) == 26 && offsetof(format::Transition, count) == 28);
    constexpr size_t kBytesAhead = 2048;
    const size_t size = recordSizeOf(change);
    char* record = hook.recorder.mainRing().take(size);
    // Taking the lock waits for earlier stores, so a miss here would hold up the next call.
    base::prefetch(record, kBytesAhead);
    const uint64_t flags = forced ? format::Transition::kForced : 0;
    storeWords(record, format::makeHeader(format::Kind::Transition, size).kindAndSize, at.timeNs, at.frame,
               machine.instance | static_cast<uint64_t>(change.returnedId) << 32,
               static_cast<uint64_t>(change.kind) | flags << 8 | uint64_t{change.kept} << 16 |
                   uint64_t{change.count} << 32);
    auto* entries =
        reinterpret_cast<format::TransitionEntry*>(record + format::recordSize<format::Transition>());
    for (size_t i = 0; i < change.count; ++i)
        entries[i] = change.entries[i];
    hook.recorder.mainRing().publish();
    hook.recorder.countTransition();
    hook.frame.hadTransition = true;
}

inline void noteChanged(Machine& machine, format::Stamp at) {
    machine.changedAt = at;
    machine.steadyId = kNoId;
    machine.pictureChecked = false;
}

/// Does what applyOp() does without an origin, if there is room for everything, nothing else is to be
/// recorded and nobody is waiting for it. Otherwise it changes nothing and returns false.
inline bool tryPlainOp(Hook& hook, Machine& machine, format::Op op, const char* state, const void* token) {
    Recorder& recorder = hook.recorder;
    const bool enters = format::entersState(op);
    const format::TransitionEntry entry =
        newVisit(enters ? recorder.names.findLiteral(state) : format::kNoName, token);
    const Change change = changeBy(op, machine.layers.size(), entry);
    const size_t depth = change.depth();
    int64_t timeNs = 0;
    if (STATESCOPE_RARELY((enters && entry.state == format::kNoName) || depth == 0 ||
                          machine.layers.size() == format::kMaxDepth || depth > machine.layers.capacity() ||
                          depth > machine.slotCapacity || isSteered(hook, machine) ||
                          machine.dispatches.thread.load(std::memory_order_relaxed) != 0 ||
                          machine.watchesUnrecorded || touchesDetails(machine, change) ||
                          !recorder.isPrepared(machine, recordSizeOf(change)) ||
                          !recorder.clock.tryNow(timeNs)))
        return false;
    const format::Stamp at = recorder.stampAt(timeNs);
    storeTransition(hook, machine, change, at, false);
    machine.layers.resizeWithinCapacity(depth);
    machine.slot->stack.depth = static_cast<uint16_t>(depth);
    if (enters) {
        storeWords(&machine.layers[change.kept], entry.state, entry.token, at.timeNs);
        storeWords(&machine.slot->layers()[change.kept], entry.state, entry.token, at.timeNs);
    }
    noteChanged(machine, at);
    return true;
}

} // namespace statescope::hook
