/* A part of a game that is built as a library, and reloaded. STATE is its state's name. */
#include <statescope/statescope.h>

#ifndef STATE
#define STATE "Module"
#endif

static int force(void* machine, const char* argument) {
    statescope_push((statescope_machine*)machine, *argument ? argument : STATE);
    return STATESCOPE_DONE;
}

void enter(statescope_machine* screens) {
    statescope_push(screens, STATE);
    statescope_push(statescope_open(STATE), "Loaded");
    statescope_recipe(screens, STATE, force, screens);
}
