// The game that the benchmark measures.
#pragma once

#include <statescope/statescope.h>

#include <cstdint>

namespace bench {

constexpr const char* kStates[] = {"MainMenu",  "Options", "Loading",  "Gameplay",
                                   "Inventory", "Pause",   "WorldMap", "GameOver"};
constexpr unsigned kStateCount = sizeof kStates / sizeof *kStates;
constexpr unsigned kLayers = 4;

/// A machine with the first kLayers states on its stack.
inline statescope_machine* openLayered(const char* name) {
    statescope_machine* const machine = statescope_open(name);
    for (unsigned layer = 0; layer < kLayers; ++layer)
        statescope_push(machine, kStates[layer]);
    return machine;
}

/// No two frames in a row have the same.
inline double timeStep(uint64_t frame) {
    return 0.016 + 1e-5 * static_cast<double>(frame % 128);
}

/// A tick, and all four phases for each layer.
inline void dispatchFrame(statescope_machine* machine, double step) {
    statescope_tick();
    for (unsigned layer = kLayers; layer-- > 0;)
        statescope_dispatch(machine, layer, STATESCOPE_INPUT, 0);
    for (unsigned layer = kLayers; layer-- > 0;)
        statescope_dispatch(machine, layer, STATESCOPE_SIMULATE, step);
    for (unsigned layer = kLayers; layer-- > 0;)
        statescope_dispatch(machine, layer, STATESCOPE_ANIMATE, step);
    for (unsigned layer = 0; layer < kLayers; ++layer)
        statescope_dispatch(machine, layer, STATESCOPE_RENDER, step);
}

inline void steadyFrame(statescope_machine* machine, uint64_t frame) {
    dispatchFrame(machine, timeStep(frame));
}

void timeFloor();
void timeCalls();
void countAllocations();
/// Waits for a line on the standard input before it begins.
void weighDay();

} // namespace bench
