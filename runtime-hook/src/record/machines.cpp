// Opening and closing instances, and declaring their states.
#include "src/record/machines.h"

#include "base/heap.h"
#include "format/name_pattern.h"
#include "src/home.h"
#include "src/record/details.h"
#include "src/record/watches.h"

namespace statescope::hook {

Home g_home;

namespace {

Machine* createMachine() {
    for (size_t place = 0; place < kInstancesAtHome; ++place) {
        if (!g_home.taken[place]) {
            g_home.taken[place] = true;
            return new (g_home.instances[place]) Machine();
        }
    }
    return base::create<Machine>();
}

void destroyMachine(Machine* machine) {
    for (size_t place = 0; place < kInstancesAtHome; ++place) {
        if (static_cast<void*>(machine) == g_home.instances[place]) {
            g_home.taken[place] = false;
            return machine->~Machine();
        }
    }
    base::destroy(machine);
}

bool isPath(const Hook& hook, const Machine& machine, format::NameId name) {
    return machine.shape == format::Shape::Nested &&
           hook.recorder.names.text(name).find('/') != std::string_view::npos;
}

void addState(Hook& hook, Machine& machine, format::NameId added) {
    if (machine.states.find(added))
        return;
    if (machine.states.size() == kMaxDeclared || !machine.states.push(added))
        hook.recorder.note(Limit::Declared);
}

/// A stack recipe is given a path step by step, so each step is a state that can be forced.
void addStates(Hook& hook, Machine& machine, format::NameId declared) {
    if (!isPath(hook, machine, declared))
        return addState(hook, machine, declared);
    const size_t count = splitPath(hook, declared, hook.scratch.entries);
    for (size_t step = 0; step < count; ++step)
        addState(hook, machine, hook.scratch.entries[step].state);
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

    if (declaration.state != format::kNoName)
        addStates(hook, machine, declaration.state);
}

void joinTwins(SharedByInstances& shared, Machine& machine) {
    machine.olderTwin = shared.newest;
    if (shared.newest)
        shared.newest->newerTwin = &machine;
    shared.newest = &machine;
}

void leaveTwins(SharedByInstances& shared, const Machine& machine) {
    (machine.newerTwin ? machine.newerTwin->olderTwin : shared.newest) = machine.olderTwin;
    if (machine.olderTwin)
        machine.olderTwin->newerTwin = machine.newerTwin;
}

} // namespace

size_t MachineList::bucketOf(const Machine* machine) const {
    const uint64_t hash = (reinterpret_cast<uintptr_t>(machine) * uint64_t{0x9E3779B97F4A7C15}) >> 32;
    return static_cast<size_t>(hash * m_buckets.size() >> 32);
}

void MachineList::addToBucket(Machine& machine) {
    Machine*& first = m_buckets[bucketOf(&machine)];
    machine.sameBucket = first;
    first = &machine;
}

bool MachineList::reserveOne() {
    if (m_count < m_buckets.size())
        return true;
    if (!m_buckets.resize(m_count * 4 + 64))
        return false;
    for (Machine*& first : m_buckets)
        first = nullptr;
    for (Machine& machine : *this)
        addToBucket(machine);
    return true;
}

void MachineList::add(Machine& machine) {
    machine.older = m_newest;
    (m_newest ? m_newest->newer : m_oldest) = &machine;
    m_newest = &machine;
    if (!oldestUndefined)
        oldestUndefined = &machine;
    ++m_count;
    addToBucket(machine);
}

void MachineList::prefetchForRemoving(const Machine* machine) const {
    base::prefetch(&m_buckets[bucketOf(machine)]);
}

void MachineList::remove(Machine& machine) {
    (machine.older ? machine.older->newer : m_oldest) = machine.newer;
    (machine.newer ? machine.newer->older : m_newest) = machine.older;
    if (oldestUndefined == &machine)
        oldestUndefined = machine.newer;
    --m_count;
    Machine** link = &m_buckets[bucketOf(&machine)];
    while (*link != &machine)
        link = &(*link)->sameBucket;
    *link = machine.sameBucket;
}

bool MachineList::holds(const Machine* machine) const {
    const Machine* open = m_buckets.empty() ? nullptr : m_buckets[bucketOf(machine)];
    while (open && open != machine)
        open = open->sameBucket;
    return open != nullptr;
}

Machine* MachineList::find(uint32_t instance) const {
    for (Machine& machine : *this) {
        if (machine.instance == instance)
            return &machine;
    }
    return nullptr;
}

Machine* openMachine(Hook& hook, const char* name) {
    Machine* machine = hook.machines.reserveOne() ? createMachine() : nullptr;
    if (machine) {
        machine->instance = hook.machines.lastInstance + 1;
        machine->name = hook.recorder.intern(name);
        machine->changedAt = hook.recorder.stamp();
        machine->openedNs = machine->changedAt.timeNs;
        machine->openedOn = platform::threadId();
    }
    if (!machine || !hook.recorder.recordOpen(*machine)) {
        destroyMachine(machine);
        hook.recorder.note(Limit::Memory);
        return nullptr;
    }
    ++hook.machines.lastInstance;
    hook.machines.add(*machine);
    joinTwins(hook.recorder.sharedBy(*machine), *machine);
    return machine;
}

void closeMachine(Hook& hook, Machine& machine) {
    // When thousands are closed, mostly in order, the time would go into one cache miss after another.
    base::prefetch<sizeof(Machine)>(&machine);
    base::prefetch<sizeof(Machine)>(machine.newer);
    hook.machines.prefetchForRemoving(machine.newer);
    if (hook.breakpoints.anyDeferred)
        confirmEmptied(hook, machine);
    const format::Stamp at = hook.recorder.stamp();
    stopDispatching(hook, machine);
    cancelJobsOfMachine(hook, machine);
    recordWatches(hook.recorder, machine);
    freeWatches(hook.recorder, machine);
    freeDetails(hook.recorder, machine);
    hook.recorder.recordClose(machine, at);
    hook.machines.remove(machine);
    leaveTwins(hook.recorder.sharedBy(machine), machine);
    destroyMachine(&machine);
}

void declareId(Hook& hook, Machine& machine, int32_t id, const char* state) {
    const DeclaredId declared{id, state ? hook.recorder.intern(state) : format::kNoName};
    if (DeclaredId* known = machine.ids.find(keyOfId(declared)))
        *known = declared;
    else if (machine.ids.size() == kMaxDeclared || !machine.ids.push(declared))
        return hook.recorder.note(Limit::Declared);
    machine.steadyId = kNoId;
    machine.idsArePaths |= isPath(hook, machine, declared.state);
    recordDeclaration(hook, machine, {machine.name, declared.state, id, format::Declare::kHasId});
}

void declareState(Hook& hook, Machine& machine, const char* state) {
    if (state)
        recordDeclaration(hook, machine, {machine.name, hook.recorder.intern(state), 0, 0});
}

const DeclaredId* findId(const Machine& machine, int32_t id) {
    return machine.ids.find(static_cast<uint32_t>(id));
}

void adoptShape(Hook& hook, Machine& machine, format::Shape shape) {
    machine.shape = shape;
    machine.idsArePaths = false;
    for (const DeclaredId& declared : machine.ids)
        machine.idsArePaths |= isPath(hook, machine, declared.state);
    base::Array<format::NameId> states;
    if (!states.append(machine.states.data(), machine.states.size()))
        return hook.recorder.note(Limit::Memory);
    machine.states.clear();
    for (const format::NameId declared : states)
        addStates(hook, machine, declared);
}

size_t splitPath(Hook& hook, format::NameId path, format::TransitionEntry* steps) {
    const std::string_view text = hook.recorder.names.text(path);
    size_t count = 0;
    for (size_t at = 0; at <= text.size() && count < format::kMaxDepth; ++at) {
        base::Text<kMaxNameSize + 1> step;
        for (; at < text.size() && text[at] != '/'; ++at) {
            at += format::isPathEscape(text, at);
            step.add({&text[at], 1});
        }
        steps[count++] = {hook.recorder.intern(step.c_str()), format::TransitionEntry::kNewVisit, 0, 0};
    }
    return count;
}

} // namespace statescope::hook
