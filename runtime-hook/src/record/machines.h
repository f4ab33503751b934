// Opening and closing instances, and declaring their states.
#pragma once

#include "base/key_map.h"
#include "src/machine.h"

namespace statescope::hook {

struct Hook;

/// The open instances, oldest first.
class MachineList {
public:
    struct Iterator {
        Machine* machine;

        Machine& operator*() const { return *machine; }
        void operator++() { machine = machine->newer; }
        bool operator!=(Iterator other) const { return machine != other.machine; }
    };

    Iterator begin() const { return {m_oldest}; }
    Iterator end() const { return {nullptr}; }

    /// Makes room for add(). False if there is no memory.
    bool reserveOne();
    void add(Machine& machine);
    void prefetchForRemoving(const Machine* machine) const;
    void remove(Machine& machine);
    /// Null if no open instance has that number.
    Machine* find(uint32_t instance) const;
    /// Whether this is the address of an open instance. It is not read.
    bool holds(const Machine* machine) const;

    uint32_t lastInstance = 0;
    /// The machines of all older instances have a MachineShape among the definitions.
    Machine* oldestUndefined = nullptr;
    /// By machine, state and ID: the Declare flags recorded, as bits.
    base::KeyMap<uint8_t> declared;

private:
    size_t bucketOf(const Machine* machine) const;
    void addToBucket(Machine& machine);

    Machine* m_oldest = nullptr;
    Machine* m_newest = nullptr;
    size_t m_count = 0;
    /// By address; at least as many as there are instances.
    base::Array<Machine*> m_buckets;
};

/// Null if there is no memory.
Machine* openMachine(Hook& hook, const char* name);
/// A breakpoint may make it release the lock and block.
void closeMachine(Hook& hook, Machine& machine);

void declareId(Hook& hook, Machine& machine, int32_t id, const char* state);
void declareState(Hook& hook, Machine& machine, const char* state);
const DeclaredId* findId(const Machine& machine, int32_t id);
/// What the instance has declared so far is then read by that shape.
void adoptShape(Hook& hook, Machine& machine, format::Shape shape);

/// Fills `steps`, which has room for kMaxDepth, with the own names along a path. Returns how many.
size_t splitPath(Hook& hook, format::NameId path, format::TransitionEntry* steps);

} // namespace statescope::hook
