// Windows that are open side by side: a set, inside the screen that they belong to.
#include <statescope/statescope.hpp>

#include <set>
#include <string>

int main() {
    statescope::Machine screens{"screens"};
    screens.push("World");

    std::set<std::string> open;
    statescope::Machine windows{"windows"};
    windows.setShape(STATESCOPE_SET);
    windows.setParent(screens, "World");

    const std::pair<const char*, const char*> presses[] = {{"M", "Map"}, {"I", "Inventory"}, {"M", "Map"}};
    for (const auto& [key, window] : presses) {
        while (!statescope::tick()) {
        }
        statescope::input(key);
        if (open.erase(window) == 0)
            open.insert(window);
        windows.sync(open);
    }
}
