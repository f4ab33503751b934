// Screens and dialogs on stacks of their own, and a machine for each guard, all reported once a frame.
#include <statescope/statescope.hpp>

#include <string>
#include <vector>

struct Guard {
    enum class Mood { Patrol, Alert } mood = Mood::Patrol;
    statescope::Machine machine{"guard"};
};

int main() {
    std::vector<std::string> screens{"Town"};
    std::vector<std::string> dialogs;
    std::vector<Guard> guards(3);
    statescope::Machine screensMachine{"screens"};
    statescope::Machine dialogsMachine{"dialogs"};

    for (int frame = 0; frame < 3;) {
        if (statescope::tick() && ++frame == 2) {
            dialogs.emplace_back("Halt!");
            guards[0].mood = Guard::Mood::Alert;
        }
        screensMachine.sync(screens);
        dialogsMachine.sync(dialogs);
        for (Guard& guard : guards)
            guard.machine.sync(guard.mood);
    }
}
