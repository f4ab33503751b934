// Opening and closing instances, and declaring their states.
#include "src/record/machines.h"

#include "base/heap.h"
#include "src/control/recipes.h"
#include "src/record/dispatch.h"
#include "src/record/watches.h"

namespace statescope::hook {
namespace {

size_t placeOfId(const Machine& machine, int32_t id) {
    size_t low = 0;
    for (size_t high = machine.ids.size(); low < high;) {
        const size_t middle = (low + high) / 2;
        if (machine.ids[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/// Instances of one machine mostly declare the same things, which are recorded once.
void recordDeclaration(Hook& hook, Machine& machine, const format::Declare& declaration) {
    const auto bit = static_cast<uint8_t>(1U << declaration.flags);
    uint8_t* recorded =
        hook.declared.add({machine.name, declaration.state, static_cast<uint32_t>(declaration.id)});
    if (!recorded || ((*recorded & bit) == 0 && !hook.journal.define(declaration)))
        hook.note(Limit::Declared);
    else
        *recorded |= bit;

    if (declaration.state == format::kNoName)
        return;
    for (const format::NameId state : machine.states) {
        if (state == declaration.state)
            return;
    }
    if (machine.states.size() == kMaxDeclared || !machine.states.push(declaration.state))
        hook.note(Limit::Declared);
}

} // namespace

Machine* openMachine(Hook& hook, const char* name) {
    const format::NameId nameId = hook.intern(name);
    Family* family = hook.families.add({nameId, 0, 0});
    Machine* machine = family ? base::create<Machine>() : nullptr;
    if (!machine) {
        hook.note(Limit::Memory);
        return nullptr;
    }
    machine->instance = ++hook.lastInstance;
    machine->name = nameId;
    machine->ordinal = ++family->opened;
    machine->changedAt = hook.stamp();
    machine->openedNs = machine->changedAt.timeNs;
    machine->openedOn = platform::threadId();
    machine->older = hook.newest;
    (hook.newest ? hook.newest->newer : hook.oldest) = machine;
    hook.newest = machine;
    hook.checkpoint(*machine, 0);
    hook.updateSlot(*machine, 0);
    return machine;
}

void closeMachine(Hook& hook, Machine& machine) {
    const format::Stamp at = hook.stamp();
    stopDispatching(hook, machine);
    abandonJobs(hook, machine);
    recordWatches(hook, machine);
    hook.writeFor(machine, format::Close{at, machine.instance, 0});

    Family& family = *hook.families.find({machine.name, 0, 0});
    hook.journal.releaseSlot(family.closed);
    hook.updateSlot(machine, machine.layers.size());
    family.closed = machine.slot;
    if (machine.slot) {
        machine.slot->stack.opened = family.opened;
        machine.slot->stack.flags |= format::Stack::kClosed;
    }

    (machine.older ? machine.older->newer : hook.oldest) = machine.newer;
    (machine.newer ? machine.newer->older : hook.newest) = machine.older;
    freeWatches(machine);
    base::destroy(&machine);
}

void declareId(Hook& hook, Machine& machine, int32_t id, const char* state) {
    const DeclaredId declared{id, state ? hook.intern(state) : format::kNoName};
    const size_t place = placeOfId(machine, id);
    if (place < machine.ids.size() && machine.ids[place].id == id)
        machine.ids[place] = declared;
    else if (machine.ids.size() == kMaxDeclared || !machine.ids.insert(place, declared))
        return hook.note(Limit::Declared);
    machine.steadyId = kNoId;
    recordDeclaration(hook, machine, {machine.name, declared.state, id, format::Declare::kHasId});
}

void declareState(Hook& hook, Machine& machine, const char* state) {
    if (state)
        recordDeclaration(hook, machine, {machine.name, hook.intern(state), 0, 0});
}

const DeclaredId* findId(const Machine& machine, int32_t id) {
    const size_t place = placeOfId(machine, id);
    return place < machine.ids.size() && machine.ids[place].id == id ? &machine.ids[place] : nullptr;
}

} // namespace statescope::hook
