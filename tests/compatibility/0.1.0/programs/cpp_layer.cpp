// Uses all of statescope.hpp, with each kind of value that can stand for a state.
#include <statescope/statescope.hpp>

#include <cstdio>
#include <memory>
#include <stack>
#include <string>
#include <vector>

namespace {

enum class Mood { Stay, Calm, Angry };

struct Screen {
    virtual ~Screen() = default;
};
struct Menu : Screen {};
struct Game : Screen {};

struct Level {
    std::string stateName() const { return "Level 1"; }
};
struct Room {};
[[maybe_unused]] const char* stateName(const Room&) {
    return "Cellar";
}

void openShop(statescope::Machine& machine, statescope::Origin origin = STATESCOPE_CALLER) {
    machine.push("Shop", origin);
}

void change(statescope::Machine& screens) {
    std::vector<std::unique_ptr<Screen>> stack;
    stack.push_back(std::make_unique<Menu>());
    screens.sync(stack);
    stack.push_back(std::make_unique<Game>());
    screens.sync(stack, "played");
    screens.sync(std::vector{1, 2}, [](int number) { return "Page " + std::to_string(number); });
    screens.sync(std::stack<std::string>({"Map", "Legend"}));
    statescope::tick();
    screens.switchBase(Level(), std::string("loaded"));
    screens.replace(Room());
    screens.push(7);
    screens.pop();
    screens.clear();
    const statescope::Origin origin("scripted", "intro.yarn", 4);
    std::printf("%s %s %d\n", origin.reason, origin.file, origin.line);
    screens.change(STATESCOPE_PUSH, stack.back(), stack.back().get(), origin);
    statescope::tick();
}

void giveEvidence(statescope::Machine& screens) {
    screens.refused(screens.request(STATESCOPE_POP, nullptr), "not now");
    screens.watch("mood", Mood::Calm);
    screens.watch("Game", "score", 40);
    screens.watch("Game", "hero", std::string("Ada"));
    screens.request(STATESCOPE_PUSH, "Shop", "door");
    openShop(screens);
    { const statescope::Timed timed = screens.lifecycle("Shop", STATESCOPE_ACTIVE); }
    { const statescope::Timed timed = screens.lifecycle("Shop", nullptr, STATESCOPE_TOPMOST); }
    statescope::tick();
    { const statescope::Timed timed = screens.dispatch(1, STATESCOPE_SIMULATE, 0.25); }
    { const statescope::Timed timed = screens.dispatch(1, STATESCOPE_RENDER); }
    statescope::tick();
    const unsigned char pixel[] = {10, 20, 30, 255};
    std::printf("wants a picture: %d\n", screens.wantsPicture());
    screens.picture(pixel, 1, 1);
}

void returnIds() {
    statescope::Machine first(std::string("guard"));
    statescope::Machine guard(std::move(first));
    guard.declare(Mood::Stay, nullptr);
    guard.declare(Mood::Calm);
    guard.declare(Mood::Angry, "Furious");
    guard.returned(Mood::Calm);
    std::printf("returned %d\n", static_cast<int>(guard.returned(Mood::Angry, "hit")));
    guard.poll();
    guard = statescope::Machine("dog");
    statescope_push(guard.handle(), "Asleep");
}

} // namespace

int main() {
    statescope::Machine screens("screens");
    screens.declare(statescope::className<Menu>());
    screens.recipe("go", [&screens](const char* argument) {
        std::printf("in a recipe: %d\n", screens.inRecipe());
        screens.push(argument);
    });
    screens.recipe(std::string("never"), [] { return false; });
    screens.recipe("first", [] { return STATESCOPE_AGAIN; });
    screens.recipe("second", [] {});
    screens.removeRecipe("first");
    screens.removeRecipe(std::string("second"));
    screens.stackRecipe([](const std::vector<std::string>&, const char*) { return false; });
    std::printf("started %d\n", screens.start());
    std::printf("tick %d\n", statescope::tick());
    change(screens);
    giveEvidence(screens);
    returnIds();
}
