// Finding the change that a call means, and recording it.
#include "src/record/transitions.h"

#include "src/control/forced_marks.h"
#include "src/hook.h"
#include "src/record/watches.h"

namespace statescope::hook {
namespace {

using format::TransitionEntry;
using format::TransitionKind;

TransitionEntry newVisit(format::NameId state, const void* token) {
    return {state, TransitionEntry::kNewVisit, 0, reinterpret_cast<uintptr_t>(token)};
}

bool isSameVisit(const TransitionEntry& entry, const format::StackLayer& layer) {
    return entry.state == layer.state && entry.token == layer.token;
}

void recordTransition(Hook& hook, Machine& machine, const Change& change, format::Stamp at, bool forced,
                      const Origin& origin) {
    const size_t size = format::recordSize<format::Transition>(change.count * sizeof(TransitionEntry));
    origin.writeBefore(hook.recorder, machine, size);
    // The hottest record of all, so it is stored in place rather than copied.
    struct Stored {
        format::Header header;
        format::Transition transition;
    };
    auto* stored = reinterpret_cast<Stored*>(hook.recorder.mainRing().take(size));
#ifdef __GNUC__
    // Taking the lock waits for earlier stores, so a cache miss here would hold up the next call. Other areas
    // follow this ring, so the address is always within the journal.
    __builtin_prefetch(reinterpret_cast<char*>(stored) + 512, 1);
#endif
    *stored = {format::makeHeader(format::Kind::Transition, size),
               {at, machine.instance, change.returnedId, change.kind,
                forced ? format::Transition::kForced : uint8_t{0}, static_cast<uint16_t>(change.kept),
                static_cast<uint16_t>(change.count), 0}};
    auto* entries = reinterpret_cast<TransitionEntry*>(stored + 1);
    for (size_t i = 0; i < change.count; ++i)
        entries[i] = change.entries[i];
    hook.recorder.mainRing().publish();
    hook.recorder.countTransition();
    hook.frame.hadTransition = true;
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
    hook.recorder.updateSlot(machine, change.kept);
    machine.changedAt = at;
    machine.steadyId = kNoId;
    machine.pictureChecked = false;
}

/// Returns what the breakpoints ask for, which the caller does last of all.
Interruption commit(Hook& hook, Machine& machine, const Change& change, const Origin& origin,
                    bool newId = false) {
    if (!machine.layers.reserve(change.depth())) {
        hook.recorder.note(Limit::Memory);
        return {};
    }
    const format::Stamp at = hook.recorder.stamp();
    if (machine.dispatches.thread.load(std::memory_order_relaxed) != 0)
        splitDispatchFrame(hook, machine, change.depth());
    if (machine.watchesUnrecorded)
        recordWatches(hook.recorder, machine);
    const bool forced =
        (!hook.recipes.jobs.empty() || !machine.forcedRequests.empty()) && isForced(hook, machine, change);
    recordTransition(hook, machine, change, at, forced, origin);
    if (hook.control.stopAtTransition)
        checkRunToTransition(hook, machine, change);
    const Interruption interruption = hook.breakpoints.count > 0
                                          ? checkBreakpoints(hook, machine, &change, newId, change.returnedId)
                                          : Interruption{};
    applyChange(hook, machine, change, at);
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
bool findMovedVisits(const Machine& machine, size_t kept, TransitionEntry* entries, size_t count) {
    // Under another parent, a state of the same name is another state.
    if (machine.shape == format::Shape::Nested)
        return false;
    bool taken[format::kMaxDepth];
    std::memset(taken, 0, machine.layers.size());
    bool found = false;
    for (size_t i = 0; i < count; ++i) {
        for (size_t layer = kept; layer < machine.layers.size(); ++layer) {
            if (!taken[layer] && isSameVisit(entries[i], machine.layers[layer])) {
                entries[i].from = static_cast<uint16_t>(layer);
                taken[layer] = found = true;
                break;
            }
        }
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

} // namespace

void applyOp(Hook& hook, Machine& machine, format::Op op, const char* state, const void* token,
             const Origin& origin) {
    const size_t depth = machine.layers.size();
    if (depth == format::kMaxDepth && applyBeyondDepthLimit(hook, machine, op))
        return;
    const size_t belowTop = depth > 0 ? depth - 1 : 0;
    TransitionEntry entry{};
    Change change{TransitionKind::Pop, 0, &entry, 0, 0};
    if (op == format::Op::Pop || op == format::Op::Clear) {
        if (depth == 0 && op == format::Op::Pop)
            origin.write(
                hook.recorder, machine,
                format::Misuse{hook.recorder.stamp(), machine.instance, format::MisuseKind::PopEmpty, 0, 0});
        if (depth == 0)
            return;
        change.kept = op == format::Op::Pop ? belowTop : 0;
    } else {
        entry = newVisit(hook.recorder.intern(state), token);
        change.count = 1;
        change.kind = op == format::Op::Push      ? TransitionKind::Push
                      : op == format::Op::Replace ? TransitionKind::Replace
                                                  : TransitionKind::SwitchBase;
        change.kept = op == format::Op::Push ? depth : op == format::Op::Replace ? belowTop : 0;
    }
    interruptIfAsked(hook, commit(hook, machine, change, origin));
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
    else if (!findMovedVisits(machine, kept, wanted + kept, count - kept) && kept == 0)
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
        hook.recorder.writeToSideRing(journal::DetailRing, format::Returned{0, at, machine.instance, id});
        if (hook.breakpoints.count > 0)
            interruption = checkBreakpoints(hook, machine, nullptr, true, id);
    }
    setLastReturned(machine, id);
    interruptIfAsked(hook, interruption);
}

} // namespace statescope::hook
