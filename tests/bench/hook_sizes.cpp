// `bench-sizes`: has the hook deal with many instances, machines or states, and reports what that took.
#include "measure.h"

#include <statescope/statescope.h>

#include <cstdlib>
#include <malloc.h>
#include <string>

namespace bench {
namespace {

using Names = std::vector<std::string>;
using Machines = std::vector<statescope_machine*>;

double g_peakBytes = 0;

double heapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void playAndClose(const Machines& machines) {
    for (statescope_machine* machine : machines)
        statescope_push(machine, "Idle");
    for (int frame = 0; frame < 10; ++frame) {
        statescope_tick();
        for (statescope_machine* machine : machines)
            statescope_dispatch(machine, 0, STATESCOPE_SIMULATE, 0.016);
    }
    g_peakBytes = heapBytes();
    for (statescope_machine* machine : machines)
        statescope_close(machine);
}

void playInstances(const Names& names) {
    Machines machines;
    for (const std::string& name : names) {
        machines.push_back(statescope_open("enemy"));
        statescope_set_label(machines.back(), name.c_str());
    }
    playAndClose(machines);
}

void playMachines(const Names& names) {
    statescope_machine* const world = statescope_open("world");
    Machines machines;
    for (const std::string& name : names) {
        machines.push_back(statescope_open(name.c_str()));
        statescope_set_shape(machines.back(), STATESCOPE_NESTED);
        statescope_set_parent(machines.back(), world, "Level");
    }
    playAndClose(machines);
}

void playStates(const Names& names) {
    statescope_machine* const machine = statescope_open("levels");
    const auto recipe = [](void*, const char*) -> int { return STATESCOPE_DONE; };
    int id = 0;
    for (const std::string& name : names) {
        statescope_declare(machine, --id, name.c_str());
        statescope_recipe(machine, name.c_str(), recipe, nullptr);
    }
    statescope_set_shape(machine, STATESCOPE_NESTED);
    while (id < 0)
        statescope_returned(machine, id++);
    g_peakBytes = heapBytes();
    for (const std::string& name : names)
        statescope_recipe(machine, name.c_str(), nullptr, nullptr);
}

/// All are open at once, and each change moves the oldest to the end.
void playSet(const Names& names) {
    statescope_machine* const machine = statescope_open("windows");
    statescope_set_shape(machine, STATESCOPE_SET);
    std::vector<statescope_entry> entries;
    for (const std::string& name : names)
        entries.push_back({name.c_str(), nullptr});
    for (int change = 0; change < 200; ++change) {
        statescope_sync(machine, entries.data(), entries.size());
        std::rotate(entries.begin(), entries.begin() + 1, entries.end());
    }
    g_peakBytes = heapBytes();
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    using namespace bench;
    const std::string what = argc == 3 ? argv[1] : "";
    const auto play = what == "instances"  ? playInstances
                      : what == "machines" ? playMachines
                      : what == "states"   ? playStates
                      : what == "set"      ? playSet
                                           : nullptr;
    if (!play)
        return std::fputs("Usage: bench-sizes instances|machines|states|set COUNT\n", stderr), 2;
    Names names;
    for (long number = std::atol(argv[2]); number > 0; --number)
        names.push_back("Name" + std::to_string(number));

    statescope_tick();
    const double startBytes = heapBytes();
    const int64_t startNs = nowNs(CLOCK_THREAD_CPUTIME_ID);
    play(names);
    report("ns", static_cast<double>(nowNs(CLOCK_THREAD_CPUTIME_ID) - startNs));
    report("bytes", g_peakBytes - startBytes);
    return 0;
}
