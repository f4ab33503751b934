// Uses all of StateStack and StateMachine, and prints each callback and answer.
#include <statescope/state_machine.hpp>
#include <statescope/state_stack.hpp>

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace {

void say(const std::string& who, const std::string& what) {
    std::printf("%s: %s\n", who.c_str(), what.c_str());
}

void tell(const char* what, bool answer) {
    say(what, answer ? "yes" : "no");
}

struct Input {
    int playerEvents() const { return keys; }
    int keys = 0;
};
using Stack = statescope::StateStack<Input>;

class Screen : public statescope::StackState<Input> {
public:
    explicit Screen(bool modal = false) : m_modal(modal) {}

    void onActive(StackState* parent) override {
        say(name(), "active over " + (parent ? parent->name() : "nothing"));
        watch("depth", stack().states().size());
    }
    void onTopmost() override { say(name(), "topmost"); }
    void onObscured() override { say(name(), "obscured"); }
    void onInactive() override { say(name(), "inactive"); }
    void input(Input& events) override {
        say(name(), "keys " + std::to_string(events.keys));
        events.keys = m_modal ? 0 : events.keys;
    }
    void simulate(double& seconds) override { seconds = m_modal ? 0 : seconds; }
    void animate(double& seconds) override { say(name(), "animates " + std::to_string(seconds)); }
    void render() override { say(name(), "renders"); }
    bool renderIn(double elapsed) override { return elapsed >= 0.5; }
    bool renderOut(double elapsed) override { return elapsed >= 0.5; }
    bool onForced(const char* argument) override {
        say(name(), std::string("forced with ") + argument);
        return true;
    }

private:
    bool m_modal;
};

class Loaded : public Stack::State {
public:
    explicit Loaded(bool succeeds) : m_succeeds(succeeds) {}

    std::function<bool()> backgroundLoad() override {
        return [this] { return m_succeeds; };
    }
    bool readyToEnter() override { return true; }
    void onLoadFailed() override { say(name(), "failed to load"); }

private:
    bool m_succeeds;
};

void frame(Stack& screens) {
    statescope::tick();
    screens.update(Input{2}, 0.5);
    screens.render();
}

void load(Stack& screens) {
    for (const char* name : {"Broken", "World"}) {
        screens.push(name);
        tell("loading", screens.loading());
        screens.waitForLoads();
        frame(screens);
    }
    screens.push("Broken");
    screens.cancelLoads();
    tell("loading", screens.loading());
}

void useStack() {
    Stack screens("screens");
    const Screen& menu = screens.add<Screen>("Menu");
    screens.add<Screen>("Pause", true);
    screens.add("go", std::make_unique<Screen>());
    screens.add<Loaded>("World", true);
    screens.add<Loaded>("Broken", false);
    tell("start", screens.start(menu));
    tell("switchBase", screens.switchBase(Stack::Target(std::string("Menu"))));
    tell("push", screens.push(std::string_view("Pause"), "Escape"));
    tell("push again", screens.push("Pause"));
    tell("animating", screens.animating());
    frame(screens);

    statescope::tick();
    Input events{1};
    screens.update(events, 0.25);
    screens.input(events);
    screens.simulate(0.25);
    screens.animate(0.25);
    tell("replace", screens.replace("go"));
    tell("pop", screens.pop());
    load(screens);
    tell("force", screens.force({"Menu", "Pause"}, "3"));
    say("top", screens.top()->name());
    tell("contains", screens.contains(*screens.find("World")));
    screens.machine().watch("lives", 3);
    tell("clear", screens.clear());
    tell("empty", screens.empty());
}

enum class Id { Logo, Play, Over, Unknown };
using Phases = statescope::StateMachine<Id>;

class Phase : public statescope::MachineState<Id> {
public:
    explicit Phase(Id next) : m_next(next) {}

    void initialise() override { say(name(), "initialised"); }
    void onActive() override { watch("running", owner().running()); }
    void onInactive() override { say(name(), "inactive"); }
    Id update(double) override { return m_next == id() ? quit() : go(m_next, "time is up"); }
    void render() override { say(name(), "renders"); }
    bool onForced(const char* argument) override { return *argument != '\0'; }

private:
    Id m_next;
};

void useMachine() {
    Phases phases("phases");
    phases.add<Phase>(Id::Logo, "Logo", Id::Play);
    phases.add<Phase>(Id::Play, "Play", Id::Over);
    phases.add(Id::Over, "Over", std::make_unique<Phase>(Id::Over));
    tell("start", phases.start(Id::Logo));
    tell("force", phases.force(Id::Play));
    tell("force with an argument", phases.force(Id::Play, "1"));
    tell("switchTo", phases.switchTo(Id::Logo));
    tell("switchTo nothing", phases.switchTo(Id::Unknown));
    tell("refusedId", phases.refusedId() == Id::Unknown);
    phases.render();
    while (statescope::tick() && phases.frame(0.5))
        phases.machine().watch("at", phases.active()->id());
    const Phases::State* over = phases.find(Id::Over);
    tell("over", phases.active() == over);

    statescope::StateMachine<> numbered("numbered");
    numbered.quit();
    tell("running", numbered.running());
}

} // namespace

int main() {
    useStack();
    useMachine();
}
