// The part of the puppet game that lives in a shared library.
#include <statescope/statescope.h>

#include <cstdio>

/// Prints the line of its call, which a call stack must agree with.
void pushFromLibrary(statescope_machine* machine, const char* state) {
    statescope_push(machine, state), std::printf("line %d\n", __LINE__);
}
