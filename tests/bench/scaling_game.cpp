// `bench-crowd machines|states|instances COUNT`: a game with that many, which then idles until it is ended.
#include "measure.h"

#include <statescope/statescope.h>

#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
    if (argc != 3)
        return std::fputs("Usage: bench-crowd machines|states|instances COUNT\n", stderr), 2;
    const std::string many = argv[1];
    statescope_machine* machine = nullptr;
    for (int number = std::atoi(argv[2]); number > 0; --number) {
        const std::string name = "N" + std::to_string(number);
        if (!machine || many != "states")
            machine = statescope_open(many == "machines" ? name.c_str() : "main");
        statescope_tick();
        statescope_switch_base(machine, many == "machines" ? "Idle" : name.c_str());
    }
    bench::report("ready", 1);
    for (;;) {
        statescope_tick();
        bench::sleepUntil(bench::nowNs() + bench::kSecondNs / 60);
    }
}
