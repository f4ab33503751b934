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

    void add(Machine& machine);
    void remove(Machine& machine);
    /// Null if no open instance has that number.
    Machine* find(uint32_t instance) const;

    uint32_t lastInstance = 0;
    /// By machine, state and ID: the Declare flags recorded, as bits.
    base::KeyMap<uint8_t> declared;

private:
    Machine* m_oldest = nullptr;
    Machine* m_newest = nullptr;
};

/// Null if there is no memory.
Machine* openMachine(Hook& hook, const char* name);
/// A breakpoint may make it release the lock and block.
void closeMachine(Hook& hook, Machine& machine);

void declareId(Hook& hook, Machine& machine, int32_t id, const char* state);
void declareState(Hook& hook, Machine& machine, const char* state);
const DeclaredId* findId(const Machine& machine, int32_t id);

} // namespace statescope::hook
