// `dice-game SEED`: makes the same random calls in every run. It uses only what release 0.1.0 has.
#include <statescope/statescope.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <utility>
#include <vector>

namespace {

constexpr const char* kLiterals[] = {"Menu", "Game", "Pause", "Shop", "Map"};
constexpr int kIds = 100;

std::mt19937 g_dice;

unsigned roll(size_t sides) {
    return static_cast<unsigned>(g_dice() % sides);
}

/// A literal, or a text at an address whose contents change.
const char* anyName() {
    static char buffer[16];
    if (roll(4) != 0)
        return kLiterals[roll(std::size(kLiterals))];
    std::snprintf(buffer, sizeof buffer, "%s", roll(2) == 0 ? kLiterals[roll(std::size(kLiterals))] : "Cave");
    return buffer;
}

statescope_machine* openActor() {
    statescope_machine* machine = statescope_open("actor");
    for (int id = 0; id < kIds + 20; ++id)
        statescope_declare(machine, (id % kIds) * 7919 - 300, anyName());
    return machine;
}

/// Names and tokens repeat, so visits have to be paired in order.
void rearrange(statescope_machine* machine) {
    std::vector<statescope_entry> entries(roll(12));
    for (statescope_entry& entry : entries)
        entry = {kLiterals[roll(3)], roll(2) == 0 ? nullptr : kLiterals};
    for (int time = 0; time < 3; ++time) {
        statescope_sync(machine, entries.data(), entries.size());
        if (time == 1)
            std::shuffle(entries.begin(), entries.end(), g_dice);
    }
}

/// Each amount is 0 or its one value, so no record depends on when the hook takes a sample.
void dispatch(statescope_machine* machine) {
    const size_t first = roll(3);
    const bool pressed = roll(4) == 0;
    for (size_t layer = first; layer < 14; ++layer) {
        statescope_dispatch(machine, layer, STATESCOPE_INPUT, pressed && layer == 1 ? 2 : 0);
        statescope_dispatch(machine, layer, STATESCOPE_SIMULATE, 0.25);
        statescope_dispatch(machine, layer, STATESCOPE_SIMULATE, 0.5);
        statescope_dispatch(machine, 14 - layer, STATESCOPE_RENDER, 0);
    }
    auto* volatile byAddress = statescope_dispatch;
    byAddress(machine, first, STATESCOPE_ANIMATE, 1);
    statescope_dispatch(nullptr, 0, STATESCOPE_RENDER, 1);
}

void change(statescope_machine*& machine) {
    const unsigned choice = roll(24);
    if (choice < 7)
        statescope_push(machine, anyName());
    else if (choice < 12)
        statescope_pop(machine);
    else if (choice < 16)
        statescope_replace(machine, anyName());
    else if (choice < 17)
        statescope_switch_base(machine, anyName());
    else if (choice < 18)
        statescope_change_at(machine, static_cast<statescope_op>(roll(5)), "Map", kLiterals, nullptr);
    else if (choice < 20)
        statescope_returned(machine, static_cast<int>(roll(kIds + 5)) * 7919 - 300);
    else if (choice < 21)
        rearrange(machine);
    else if (choice < 23)
        statescope_request(machine, STATESCOPE_PUSH, "Shop");
    else
        statescope_close(std::exchange(machine, openActor()));
}

} // namespace

int main(int argc, char** argv) {
    g_dice.seed(argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 0);
    std::vector<statescope_machine*> machines(14);
    std::generate(machines.begin(), machines.end(), openActor);
    for (int frame = 0; frame < 300; ++frame) {
        statescope_tick();
        for (size_t i = 0; i < machines.size(); ++i) {
            if (i < 2 && roll(2) == 0)
                std::thread(dispatch, machines[i]).join();
            else if (i < 11 && roll(8) != 0)
                dispatch(machines[i]);
            for (unsigned changes = roll(3) == 0 ? roll(4) : 0; changes > 0; --changes)
                change(machines[i]);
        }
    }
    return 0;
}
