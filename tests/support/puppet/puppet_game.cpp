// What makes the puppet a game to steer: a machine with recipes, and calls for call stacks to name.
#include "puppet.h"

namespace puppet {
namespace {

statescope_machine* machineOf(void* user) {
    return static_cast<statescope_machine*>(user);
}

int play(void* machine, const char*) {
    statescope_switch_base(machineOf(machine), "Play");
    return STATESCOPE_DONE;
}

int level(void* machine, const char* argument) {
    if (*argument == '\0')
        return STATESCOPE_REFUSE;
    statescope_switch_base(machineOf(machine), (std::string("Level ") + argument).c_str());
    return STATESCOPE_DONE;
}

/// Takes three frames.
int slow(void* machine, const char*) {
    static int calls = 0;
    statescope_push(machineOf(machine), "Step");
    return ++calls % 3 == 0 ? STATESCOPE_DONE : STATESCOPE_AGAIN;
}

} // namespace

bool startGame() {
    perform("use screens", ' ');
    statescope_machine* screens = machines().back();
    statescope_recipe(screens, "Play", play, screens);
    statescope_recipe(screens, "level", level, screens);
    statescope_recipe(screens, "slow", slow, screens);
    return statescope_start(screens);
}

std::string pushFromProgram(const Words& words) {
    return statescope_push(words.machine(), words.text(1)), "line " + std::to_string(__LINE__);
}

} // namespace puppet
