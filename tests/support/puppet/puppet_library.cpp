// The part of the puppet that puppet-game has in a shared library.
#include "puppet.h"

int puppet::pushFromLibrary(statescope_machine* machine, const char* state) {
    return statescope_push(machine, state), __LINE__;
}
