// `bench-paced`: times the hook's calls as a game makes them, each time after a frame's sleep. It is built
// twice, with today's hook and with that of release 0.1.0.
#include "game.h"
#include "measure.h"

#include <string>
#include <sys/resource.h>

namespace bench {
namespace {

constexpr int kFramesInTurn = 20;
constexpr int64_t kSleepNs = 16'000'000;
constexpr unsigned kBurst = 1000;

long pageFaults() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

// Each has its own page, which is not that of the hook's code in a real game either.

[[gnu::noinline, gnu::aligned(4096)]] int64_t timeFrame(statescope_machine* machine, double step) {
    const int64_t startNs = nowNs();
    dispatchFrame(machine, step);
    return nowNs() - startNs;
}

[[gnu::noinline, gnu::aligned(4096)]] int64_t timeBurst(statescope_machine* machine, double /*step*/) {
    statescope_tick();
    const int64_t startNs = nowNs();
    for (unsigned made = 0; made < kBurst; ++made)
        statescope_replace(machine, kStates[made % kStateCount]);
    return nowNs() - startNs;
}

/// Each line on the standard input gives it a turn.
void takeTurns(int64_t (*time)(statescope_machine*, double), double callsTimed) {
    statescope_machine* const machine = openLayered("screens");
    std::vector<double> all;
    long faults = 0;
    uint64_t frame = 0;
    report("ready", 1);
    for (int turn = 0; std::getchar() == '\n'; ++turn) {
        double figures[kFramesInTurn] = {};
        // This one follows the other game's turn, and not a frame's sleep.
        time(machine, timeStep(frame++));
        faults -= pageFaults();
        for (double& figure : figures) {
            sleepUntil(nowNs() + kSleepNs);
            // A game reads the clock for its time step.
            nowNs();
            figure = static_cast<double>(time(machine, timeStep(frame++))) / callsTimed;
        }
        faults += pageFaults();
        all.insert(all.end(), std::begin(figures), std::end(figures));
        report(("turn" + std::to_string(turn)).c_str(), 1);
    }
    if (all.empty())
        return;
    report("median", percentile(all, 50));
    report("p99", percentile(all, 99));
    report("faults", static_cast<double>(faults));
    report("samples", static_cast<double>(all.size()));
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    const std::string workload = argc == 2 ? argv[1] : "";
    if (workload == "frame")
        bench::takeTurns(bench::timeFrame, 1);
    else if (workload == "burst")
        bench::takeTurns(bench::timeBurst, bench::kBurst);
    else
        return std::fputs("Usage: bench-paced frame | burst\n", stderr), 2;
    return 0;
}
