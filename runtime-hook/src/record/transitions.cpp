// Finding the change that a call means, and recording it.
#include "src/record/transitions.h"

#include "src/control/forced_marks.h"
#include "src/record/changing.h"
#include "src/record/watches.h"

namespace statescope::hook {
namespace {

using format::TransitionEntry;
using format::TransitionKind;

bool isSameVisit(const TransitionEntry& entry, const format::StackLayer& layer) {
    return entry.state == layer.state && entry.token == layer.token;
}

void applyChange(Hook& hook, Machine& machine, const Change& change, format::Stamp at) {
    if (change.depth() == 0) {
        machine.edges.noteEmptied(machine.top(), at.frame);
        machine.emptiedDepth = static_cast<uint16_t>(machine.layers.size());
    }

    // Only a rearrangement takes visits from the layers that it overwrites.
    const bool movesVisits = change.kind == TransitionKind::Rearrange;
    if (movesVisits)
        std::memcpy(hook.scratch.layers, machine.layers.data(),
                    machine.layers.size() * sizeof(format::StackLayer));
    machine.layers.resize(change.depth());
    for (size_t i = 0; i < change.count; ++i) {
        const TransitionEntry& entry = change.entries[i];
        const bool moved = movesVisits && entry.from != TransitionEntry::kNewVisit;
        machine.layers[change.kept + i] = {entry.state, 0, entry.token,
                                           moved ? hook.scratch.layers[entry.from].enteredNs : at.timeNs};
    }
    hook.recorder.updateSlot(machine, change.kept, change.depth());
    noteChanged(machine, at);
}

STATESCOPE_OUT_OF_LINE void noteFirstChange(Hook& hook, const Machine& machine) {
    hook.recorder.sharedBy(machine).changed = true;
}

/// Returns what the breakpoints ask for, which the caller does last of all. Only if isSteered() says no may
/// `MayBeSteered` be false.
template <bool MayBeSteered = true>
Interruption commit(Hook& hook, Machine& machine, const Change& change, const Origin& origin,
                    bool newId = false) {
    if (STATESCOPE_RARELY(!machine.hasChanged()))
        noteFirstChange(hook, machine);
    if (!machine.layers.reserve(change.depth())) {
        hook.recorder.note(Limit::Memory);
        return {};
    }
    const format::Stamp at = hook.recorder.stamp();
    if (machine.dispatches.thread.load(std::memory_order_relaxed) != 0)
        splitDispatchFrame(hook, machine, change.depth());
    if (machine.watchesUnrecorded)
        recordWatches(hook.recorder, machine);
    const bool steered = MayBeSteered && isSteered(hook, machine) && !machine.isHidden();
    const bool forced = steered && isForced(hook, machine, change);
    const bool hasDetails = touchesDetails(machine, change);
    if (STATESCOPE_RARELY(hasDetails))
        withdrawDetails(hook.recorder, machine, change);
    origin.writeBefore(hook.recorder, machine, recordSizeOf(change));
    storeTransition(hook, machine, change, at, forced);
    if (steered && hook.control.stopAtTransition)
        checkRunToTransition(hook, machine, change);
    const Interruption interruption = steered && hook.breakpoints.count > 0
                                          ? checkBreakpoints(hook, machine, &change, newId, change.returnedId)
                                          : Interruption{};
    applyChange(hook, machine, change, at);
    if (STATESCOPE_RARELY(hasDetails))
        moveDetails(hook.recorder, machine, change);
    return interruption;
}

void interruptIfAsked(Hook& hook, Interruption interruption) {
    if (interruption.any())
        interrupt(hook, interruption);
}

/// True if the operation only touches layers beyond the depth limit.
bool applyBeyondDepthLimit(Hook& hook, Machine& machine, format::Op op) {
    if (op == format::Op::Push && machine.layers.size() == format::kMaxDepth) {
        ++machine.excessDepth;
        hook.recorder.note(Limit::Depth);
        return true;
    }
    if (op == format::Op::SwitchBase || op == format::Op::Clear)
        machine.excessDepth = 0;
    if (machine.excessDepth == 0)
        return false;
    if (op == format::Op::Pop)
        --machine.excessDepth;
    return true;
}

/// Pairs the entries with the old layers from `kept` on, and says whether any found its visit there.
bool findMovedVisits(TransitionScratch& scratch, const Machine& machine, size_t kept,
                     TransitionEntry* entries, size_t count) {
    // Under another parent, a state of the same name is another state.
    if (machine.shape == format::Shape::Nested)
        return false;
    constexpr uint16_t kEnd = TransitionEntry::kNewVisit;
    const size_t chains = machine.layers.size() - kept;
    const auto chainOf = [&](format::NameId state, uint64_t token) {
        constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
        return &scratch.firstLayer[((token * kOdd + state) * kOdd >> 32) * chains >> 32];
    };
    for (size_t chain = 0; chain < chains; ++chain)
        scratch.firstLayer[chain] = kEnd;
    for (size_t layer = machine.layers.size(); layer-- > kept;) {
        uint16_t* first = chainOf(machine.layers[layer].state, machine.layers[layer].token);
        scratch.nextLayer[layer] = *first;
        *first = static_cast<uint16_t>(layer);
    }

    bool found = false;
    for (size_t i = 0; i < count; ++i) {
        uint16_t* link = chainOf(entries[i].state, entries[i].token);
        while (*link != kEnd && !isSameVisit(entries[i], machine.layers[*link]))
            link = &scratch.nextLayer[*link];
        if (*link == kEnd)
            continue;
        entries[i].from = *link;
        *link = scratch.nextLayer[*link];
        found = true;
    }
    return found;
}

/// The change to the path that an ID stands for, with no entries if the instance is there already.
Change changeToPath(Hook& hook, const Machine& machine, const DeclaredId& declared) {
    TransitionEntry* steps = hook.scratch.entries;
    const size_t count = splitPath(hook, declared.state, steps);
    const size_t depth = machine.layers.size();
    size_t kept = 0;
    while (kept < depth && kept < count && steps[kept].state == machine.layers[kept].state)
        ++kept;
    // An ID enters its state, also from further inside it.
    if (kept == count && kept < depth)
        --kept;
    return {TransitionKind::Returned, kept, steps + kept, count - kept, declared.id};
}

void setLastReturned(Machine& machine, int32_t id) {
    machine.lastReturned = machine.steadyId = id;
    if (machine.slot) {
        machine.slot->stack.returnedId = id;
        machine.slot->stack.flags |= format::Stack::kHasReturned;
    }
}

STATESCOPE_OUT_OF_LINE void applyAnyOp(Hook& hook, Machine& machine, format::Op op, const char* state,
                                       const void* token, const Origin& origin) {
    const size_t depth = machine.layers.size();
    if (depth == format::kMaxDepth && applyBeyondDepthLimit(hook, machine, op))
        return;
    if (format::entersState(op) || depth > 0) {
        const TransitionEntry entry =
            newVisit(format::entersState(op) ? hook.recorder.intern(state) : format::kNoName, token);
        interruptIfAsked(hook, commit(hook, machine, changeBy(op, depth, entry), origin));
    } else if (op == format::Op::Pop) {
        origin.write(
            hook.recorder, machine,
            format::Misuse{hook.recorder.stamp(), machine.instance, format::MisuseKind::PopEmpty, 0, 0});
    }
}

} // namespace

/// The usual cases are compiled on their own, where the number of entries is known.
STATESCOPE_FLAT void applyOp(Hook& hook, Machine& machine, format::Op op, const char* state,
                             const void* token, const Origin& origin) {
    const size_t depth = machine.layers.size();
    if (STATESCOPE_RARELY(depth == 0 || depth == format::kMaxDepth || isSteered(hook, machine)))
        return applyAnyOp(hook, machine, op, state, token, origin);
    if (format::entersState(op)) {
        const TransitionEntry entry = newVisit(hook.recorder.intern(state), token);
        commit<false>(hook, machine, changeBy(op, depth, entry), origin);
    } else {
        commit<false>(hook, machine, changeBy(op, depth, {}), origin);
    }
}

void applySync(Hook& hook, Machine& machine, const statescope_entry* entries, size_t count,
               const Origin& origin) {
    machine.excessDepth = count > format::kMaxDepth ? count - format::kMaxDepth : 0;
    if (machine.excessDepth > 0) {
        hook.recorder.note(Limit::Depth);
        count = format::kMaxDepth;
    }
    TransitionEntry* wanted = hook.scratch.entries;
    for (size_t i = 0; i < count; ++i)
        wanted[i] = newVisit(hook.recorder.intern(entries[i].name), entries[i].token);

    const size_t depth = machine.layers.size();
    size_t kept = 0;
    while (kept < depth && kept < count && isSameVisit(wanted[kept], machine.layers[kept]))
        ++kept;
    if (kept == depth && kept == count)
        return;
    TransitionKind kind = TransitionKind::Rearrange;
    if (kept == depth)
        kind = TransitionKind::Push;
    else if (kept == count)
        kind = TransitionKind::Pop;
    else if (depth == count && kept == depth - 1)
        kind = TransitionKind::Replace;
    else if (!findMovedVisits(hook.scratch, machine, kept, wanted + kept, count - kept) && kept == 0)
        kind = TransitionKind::SwitchBase;
    interruptIfAsked(hook, commit(hook, machine, {kind, kept, wanted + kept, count - kept, 0}, origin));
}

void applyReturned(Hook& hook, Machine& machine, int32_t id, const Origin& origin) {
    const bool newId = id != machine.lastReturned;
    const DeclaredId* declared = findId(machine, id);
    Interruption interruption;
    const bool hasState = declared && declared->state != format::kNoName && machine.excessDepth == 0;
    const TransitionEntry entry = newVisit(hasState ? declared->state : format::kNoName, nullptr);
    Change change{TransitionKind::Returned, machine.layers.empty() ? 0 : machine.layers.size() - 1, &entry,
                  hasState && entry.state != machine.top() ? 1U : 0U, id};
    if (hasState && machine.idsArePaths)
        change = changeToPath(hook, machine, *declared);
    if (change.count > 0) {
        interruption = commit(hook, machine, change, origin, newId);
    } else if (newId) {
        const format::Stamp at = hook.recorder.stamp();
        if (!declared)
            origin.write(hook.recorder, machine,
                         format::Misuse{at, machine.instance, format::MisuseKind::UnknownId, id, 0});
        hook.recorder.writeToSideRing(journal::DispatchRing, format::Returned{0, at, machine.instance, id});
        if (hook.breakpoints.count > 0)
            interruption = checkBreakpoints(hook, machine, nullptr, true, id);
    }
    setLastReturned(machine, id);
    interruptIfAsked(hook, interruption);
}

} // namespace statescope::hook
