// A game on the C++ layer, to be built without exceptions and RTTI.
#include <statescope/state_machine.hpp>
#include <statescope/state_stack.hpp>
#include <statescope/statescope.hpp>

#include <cstdio>
#include <vector>

enum class Screen { Game, Pause };

int main() {
    statescope::Machine machine{"screens"};
    machine.sync(std::vector<Screen>{Screen::Game, Screen::Pause});
    std::puts("ready");
    std::fflush(stdout);
    return std::getchar() == EOF ? 0 : 1;
}
