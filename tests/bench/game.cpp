// `bench-game`: plays one of the benchmark's workloads.
#include "game.h"

#include "measure.h"

#include <cstdlib>
#include <string>

namespace bench {
namespace {

constexpr const char* kUsage = R"(Usage: bench-game WORKLOAD

  floor | calls | allocations | day
  play TRANSITIONS PER_SECOND PER_FRAME INSTANCES
  evidence TRANSITIONS   each in a frame of its own, with request, callbacks and dispatches
  graph STATES EDGES
  nested INSTANCES       labelled characters for 15 s, each changing five times a second
  stamped FILE           now and then a transition, whose time goes into the file
  idle                   steady frames, until it is ended
)";

constexpr int64_t kFrameNs = kSecondNs / 60;

/// The same numbers in every run.
uint32_t randomBelow(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<uint32_t>((state >> 32) * limit >> 32);
}

/// Each state leads to two others.
const char* advance(unsigned& state) {
    state = (state + 1 + 2 * randomBelow(2)) % kStateCount;
    return kStates[state];
}

/// Replacements, because each also ends one visit and begins another.
void play(int64_t transitions, int64_t perSecond, int64_t perFrame, int64_t instances) {
    struct Instance {
        statescope_machine* machine;
        unsigned state;
    };
    std::vector<Instance> all(instances);
    for (Instance& instance : all)
        instance = {statescope_open("actor"), 0};
    const int64_t startNs = nowNs();
    for (int64_t made = 0; made < transitions; ++made) {
        if (made % perFrame == 0) {
            if (const int64_t dueNs = startNs + made * kSecondNs / perSecond; dueNs > nowNs())
                sleepUntil(dueNs);
            statescope_tick();
        }
        Instance& instance = all[made % instances];
        statescope_replace(instance.machine, advance(instance.state));
    }
    report("seconds", static_cast<double>(nowNs() - startNs) / kSecondNs);
}

void playWithEvidence(int64_t transitions) {
    statescope_machine* const machine = openLayered("screens");
    unsigned state = kLayers - 1;
    for (int64_t made = kLayers; made < transitions; ++made) {
        steadyFrame(machine, made);
        const char* const old = kStates[state];
        const char* const next = advance(state);
        const statescope_origin origin{"game.cpp", static_cast<int>(state) + 1, nullptr};
        statescope_request_at(machine, STATESCOPE_REPLACE, next, &origin);
        statescope_replace(machine, next);
        statescope_lifecycle(machine, old, nullptr, STATESCOPE_INACTIVE);
        statescope_lifecycle(machine, next, nullptr, STATESCOPE_ACTIVE);
        statescope_lifecycle(machine, next, nullptr, STATESCOPE_TOPMOST);
        // So that the client keeps up.
        if (made % 500 == 0)
            sleepUntil(nowNs() + kSecondNs / 1000);
    }
}

/// A walk at random, which is far more tangled than a game's graph.
void playGraph(uint32_t states, uint32_t edges) {
    statescope_machine* const machine = statescope_open("tangle");
    std::vector<bool> taken(size_t{states} * states);
    uint32_t from = 0;
    uint32_t known = 1;
    statescope_push(machine, "State0");
    for (uint32_t made = 0; made < edges;) {
        const bool discovers =
            uint64_t{known} * edges <= uint64_t{made + states / 10} * states && known < states;
        const uint32_t to = discovers ? known++ : randomBelow(known);
        if (to == from || taken[size_t{from} * states + to])
            continue;
        taken[size_t{from} * states + to] = true;
        statescope_tick();
        statescope_replace(machine, ("State" + std::to_string(to)).c_str());
        from = to;
        ++made;
    }
}

/// Three levels of 3, 3 and 4 states. A change of leaf is likelier than one of its parents.
void playNested(int64_t instances) {
    struct Character {
        statescope_machine* machine;
        statescope_entry path[3];
    };
    constexpr const char* kNames[3][4] = {
        {"Calm", "Alert", "Hurt"}, {"Ground", "Air", "Water"}, {"Idle", "Move", "Strike", "Recover"}};
    statescope_machine* const screens = openLayered("screens");
    std::vector<Character> all;
    for (int64_t number = 1; number <= instances; ++number) {
        all.push_back({statescope_open("character"),
                       {{kNames[0][0], nullptr}, {kNames[1][0], nullptr}, {kNames[2][0], nullptr}}});
        statescope_set_shape(all.back().machine, STATESCOPE_NESTED);
        statescope_set_label(all.back().machine, ("Guard_" + std::to_string(number)).c_str());
        statescope_set_parent(all.back().machine, screens, "Gameplay");
    }
    const int64_t startNs = nowNs();
    for (int64_t frame = 0; frame < int64_t{15} * 60; ++frame) {
        sleepUntil(startNs + frame * kFrameNs);
        steadyFrame(screens, frame);
        for (Character& character : all) {
            if (randomBelow(12) != 0)
                continue;
            for (unsigned level = std::min(randomBelow(6), 2U); level < 3; ++level)
                character.path[level].name = kNames[level][randomBelow(level == 2 ? 4 : 3)];
            statescope_sync(character.machine, character.path, 3);
        }
    }
}

void playStamped(const char* path) {
    statescope_machine* const machine = openLayered("screens");
    FILE* const file = std::fopen(path, "w");
    if (!file)
        return std::perror(path);
    const int64_t startNs = nowNs();
    unsigned state = kLayers - 1;
    for (int64_t frame = 0, made = kLayers; frame < int64_t{15} * 60; ++frame) {
        sleepUntil(startNs + frame * kFrameNs);
        steadyFrame(machine, frame);
        if (frame >= 60 && frame < int64_t{14} * 60 && randomBelow(4) == 0) {
            std::fprintf(file, "%ld %ld\n", static_cast<long>(made++), static_cast<long>(nowNs()));
            statescope_replace(machine, advance(state));
        }
    }
    std::fclose(file);
}

[[noreturn]] void playIdle() {
    statescope_machine* const machine = openLayered("screens");
    report("ready", 1);
    const int64_t startNs = nowNs();
    for (int64_t frame = 0;; ++frame) {
        sleepUntil(startNs + frame * kFrameNs);
        steadyFrame(machine, frame);
    }
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    using namespace bench;
    const auto is = [&](std::string_view workload, int arguments) {
        return argc == arguments + 2 && argv[1] == workload;
    };
    const auto number = [&](int argument) { return std::max(std::atol(argv[argument + 2]), 1L); };
    if (is("floor", 0))
        timeFloor();
    else if (is("calls", 0))
        timeCalls();
    else if (is("allocations", 0))
        countAllocations();
    else if (is("day", 0))
        weighDay();
    else if (is("play", 4))
        play(number(0), number(1), number(2), number(3));
    else if (is("evidence", 1))
        playWithEvidence(number(0));
    else if (is("graph", 2))
        playGraph(number(0), number(1));
    else if (is("nested", 1))
        playNested(number(0));
    else if (is("stamped", 1))
        playStamped(argv[2]);
    else if (is("idle", 0))
        playIdle();
    else
        return std::fputs(kUsage, stderr), 2;
    return 0;
}
