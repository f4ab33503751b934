// Opening and closing instances, and declaring their states.
#include "src/record/machines.h"

#include "base/heap.h"
#include "src/hook.h"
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
        hook.machines.declared.add({machine.name, declaration.state, static_cast<uint32_t>(declaration.id)});
    if (!recorded || ((*recorded & bit) == 0 && !hook.recorder.journal.define(declaration)))
        hook.recorder.note(Limit::Declared);
    else
        *recorded |= bit;

    if (declaration.state == format::kNoName)
        return;
    for (const format::NameId state : machine.states) {
        if (state == declaration.state)
            return;
    }
    if (machine.states.size() == kMaxDeclared || !machine.states.push(declaration.state))
        hook.recorder.note(Limit::Declared);
}

} // namespace

void MachineList::add(Machine& machine) {
    machine.older = m_newest;
    (m_newest ? m_newest->newer : m_oldest) = &machine;
    m_newest = &machine;
}

void MachineList::remove(Machine& machine) {
    (machine.older ? machine.older->newer : m_oldest) = machine.newer;
    (machine.newer ? machine.newer->older : m_newest) = machine.older;
}

Machine* MachineList::find(uint32_t instance) const {
    for (Machine& machine : *this) {
        if (machine.instance == instance)
            return &machine;
    }
    return nullptr;
}

Machine* openMachine(Hook& hook, const char* name) {
    auto* machine = base::create<Machine>();
    if (machine) {
        machine->instance = hook.machines.lastInstance + 1;
        machine->name = hook.recorder.intern(name);
        machine->changedAt = hook.recorder.stamp();
        machine->openedNs = machine->changedAt.timeNs;
        machine->openedOn = platform::threadId();
    }
    if (!machine || !hook.recorder.recordOpen(*machine)) {
        base::destroy(machine);
        hook.recorder.note(Limit::Memory);
        return nullptr;
    }
    ++hook.machines.lastInstance;
    hook.machines.add(*machine);
    return machine;
}

void closeMachine(Hook& hook, Machine& machine) {
    if (hook.breakpoints.anyDeferred)
        confirmEmptied(hook, machine);
    const format::Stamp at = hook.recorder.stamp();
    stopDispatching(hook, machine);
    cancelJobsOfMachine(hook, machine);
    recordWatches(hook.recorder, machine);
    hook.recorder.recordClose(machine, at);
    hook.machines.remove(machine);
    freeWatches(machine);
    base::destroy(&machine);
}

void declareId(Hook& hook, Machine& machine, int32_t id, const char* state) {
    const DeclaredId declared{id, state ? hook.recorder.intern(state) : format::kNoName};
    const size_t place = placeOfId(machine, id);
    if (place < machine.ids.size() && machine.ids[place].id == id)
        machine.ids[place] = declared;
    else if (machine.ids.size() == kMaxDeclared || !machine.ids.insert(place, declared))
        return hook.recorder.note(Limit::Declared);
    machine.steadyId = kNoId;
    recordDeclaration(hook, machine, {machine.name, declared.state, id, format::Declare::kHasId});
}

void declareState(Hook& hook, Machine& machine, const char* state) {
    if (state)
        recordDeclaration(hook, machine, {machine.name, hook.recorder.intern(state), 0, 0});
}

const DeclaredId* findId(const Machine& machine, int32_t id) {
    const size_t place = placeOfId(machine, id);
    return place < machine.ids.size() && machine.ids[place].id == id ? &machine.ids[place] : nullptr;
}

} // namespace statescope::hook
