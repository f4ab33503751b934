// The rows that compare the hook with release 0.1.0, and with itself at ten times the size.
#include "hook_rows.h"

#include "child.h"

#include <unistd.h>

namespace bench {
namespace {

constexpr int kTurns = 40;
constexpr double kMostOfRelease = 0.5;

void compareWithRelease(Run& run, const std::string& what, const std::string& workload, int decimals) {
    const auto attached = [&](const std::string& program) {
        return Words{run.programs + "statescope", "run",   "-o", run.folder + program + ".statescope", "--",
                     run.programs + program,      workload};
    };
    Child today(attached("bench-paced"));
    Child release(attached("bench-paced-0.1.0"));
    today.figure("ready");
    release.figure("ready");
    for (int turn = 0; turn < kTurns; ++turn) {
        for (Child* game : {&today, &release}) {
            game->writeLine();
            game->figure("turn" + std::to_string(turn));
        }
    }
    for (Child* game : {&today, &release}) {
        game->closeInput();
        game->finish();
    }
    for (const char* program : {"bench-paced", "bench-paced-0.1.0"})
        unlink((run.folder + program + ".statescope").c_str());

    const auto print = [&](const std::string& label, const char* name) {
        const double ratio = today.figure(name) / release.figure(name);
        run.print(label, "≤ 0.5 of 0.1.0",
                  fixed(ratio, 2) + " (" + fixed(today.figure(name), decimals) +
                      " ns; 0.1.0: " + fixed(release.figure(name), decimals) + ')',
                  ratio <= kMostOfRelease);
    };
    print(what, "median");
    print("The same, 99th percentile", "p99");
    run.print("The same, page faults in " + fixed(today.figure("samples"), 0), "none",
              fixed(today.figure("faults"), 0) + " (0.1.0: " + fixed(release.figure("faults"), 0) + ')',
              today.figure("faults") == 0);
}

} // namespace

void measurePacedFrame(Run& run) {
    compareWithRelease(run, "A paced frame: `tick` and 16 `dispatch`", "frame", 0);
}

void measureBurst(Run& run) {
    compareWithRelease(run, "A transition in a paced burst of 1,000", "burst", 1);
}

} // namespace bench
