// Plays the scene that its argument names with both managers, and prints what it saw. It is built with ASan.
#include <statescope/state_machine.hpp>
#include <statescope/state_stack.hpp>

#include <map>
#include <stdexcept>

namespace {

using Stack = statescope::StateStack<int>;
using Machine = statescope::StateMachine<int>;

/// Runs as the last thing in every callback.
std::function<void()> g_inCallback = [] {};

template <class Result = bool>
Result called(Result result = {}) {
    g_inCallback();
    return result;
}

struct Layer : Stack::State {
    void onActive(StackState*) override { called(); }
    void onTopmost() override { called(); }
    void onObscured() override { called(); }
    void onInactive() override { called(); }
    void input(int&) override { called(); }
    void simulate(double&) override { called(); }
    void animate(double&) override { called(); }
    void render() override { called(); }
    bool renderOut(double) override { return called(true); }
    std::function<bool()> backgroundLoad() override { return called(job); }
    bool readyToEnter() override { return called(true); }
    void onLoadFailed() override { called(); }
    bool onForced(const char*) override { return called(true); }

    std::function<bool()> job;
};

struct Step : Machine::State {
    void initialise() override { called(); }
    void onActive() override { called(); }
    void onInactive() override { called(); }
    int update(double) override { return called(1 - id()); }
    void render() override { called(); }
    bool onForced(const char*) override { return called(true); }
};

/// Between them, its steps run every callback of both managers.
struct Game {
    Game() {
        stack->add<Layer>("A");
        stack->add<Layer>("B");
        stack->add<Layer>("Loads").job = [] { return true; };
        stack->add<Layer>("Fails").job = [] { return false; };
        machine->setShape(STATESCOPE_NESTED);
        machine->add<Step>(0, "Calm/Idle");
        machine->add<Step>(1, "Hostile/Chase");
    }

    void play() {
        const std::function<void()> steps[] = {[this] { stack->start("A"); },
                                               [this] { stack->push("B"); },
                                               [this] { stack->push("Loads"); },
                                               [this] { stack->push("Fails"); },
                                               [this] { stack->waitForLoads(); },
                                               [this] { stack->update(0, 1); },
                                               [this] { stack->switchBase("B"); },
                                               [this] { stack->render(); },
                                               [this] {
                                                   stack->force({"Loads", "Fails"});
                                               },
                                               [this] {
                                                   stack->force({"A", "Loads"});
                                               },
                                               [this] { machine->start(0); },
                                               [this] { machine->frame(1); },
                                               [this] { machine->force(0); },
                                               [this] { machine->render(); }};
        for (const auto& step : steps) {
            if (stack)
                step();
        }
    }

    std::unique_ptr<Stack> stack = std::make_unique<Stack>("stack");
    std::unique_ptr<Machine> machine = std::make_unique<Machine>("machine");
};

/// Plays once for each callback, and does `act` in that one.
void inEachCallback(const std::function<void(Game&)>& act) {
    int games = 0;
    for (bool acted = true; acted; ++games) {
        Game game;
        int calls = 0;
        g_inCallback = [&] {
            if (calls++ == games)
                act(game);
        };
        try {
            game.play();
        } catch (const std::runtime_error&) {
            game.play();
        }
        acted = calls > games;
        if (acted && !game.stack && calls > games + 1)
            std::puts("a callback ran after the end");
    }
    std::puts(games > 50 ? "survived" : "too few callbacks");
}

void reenter() {
    const std::function<void(Game&)> calls[] = {
        [](Game& game) { game.stack->switchBase("A"); }, [](Game& game) { game.stack->push("Fails"); },
        [](Game& game) { game.stack->force({"A"}); },    [](Game& game) { game.stack->render(); },
        [](Game& game) { game.machine->force(1); },      [](Game& game) { game.machine->render(); },
        [](Game& game) { game.machine->switchTo(0); }};
    for (const auto& call : calls) {
        Game game;
        g_inCallback = [&] { call(game); };
        game.play();
    }
    Game game;
    g_inCallback = [&] { game.stack->force({"Fails"}); };
    g_inCallback();
    std::puts("survived");
}

void lookFromDestructors() {
    struct LookingLayer : Stack::State {
        ~LookingLayer() override {
            stack().update(0, 1);
            stack().render();
            const bool gone = !stack().top() && !stack().find("Newer") && !stack().animating();
            const bool refused = !stack().push("Older") && !stack().force({"Older"}) && !stack().pop();
            std::printf("%d%d", gone, refused);
        }
    };
    struct LookingStep : Step {
        ~LookingStep() override {
            std::printf("%d%d\n", !owner().active() && !owner().frame(1), !owner().switchTo(0));
        }
    };
    Machine machine("machine");
    machine.add<Step>(0, "Older");
    machine.add<LookingStep>(1, "Looking");
    machine.add<Step>(2, "Newer");
    machine.start(2);
    Stack stack("stack");
    stack.add<Layer>("Older");
    stack.add<LookingLayer>("Looking");
    stack.add<Layer>("Newer");
    stack.push("Newer");
    stack.replace("Older");
    stack.push("Newer");
    g_inCallback = [] { std::puts("a callback ran"); };
}

/// The frames go on while exit() runs the destructors, and for a while after them.
void exitInJob() {
    static std::atomic<int> frames = 0;
    std::atexit([] {
        for (const int then = frames; frames < then + 3;)
            std::this_thread::yield();
    });
    static Machine machine("machine");
    static Stack stack("stack");
    machine.add<Step>(0, "A");
    machine.add<Step>(1, "B");
    machine.start(0);
    stack.add<Layer>("A");
    stack.add<Layer>("Exits").job = []() -> bool { std::exit(3); };
    stack.push("A");
    stack.push("Exits");
    for (;; ++frames) {
        stack.update(0, 1);
        machine.frame(1);
    }
}

void exitInCallback() {
    static Game game;
    game.stack->push("Loads");
    g_inCallback = [] { std::exit(3); };
    game.play();
}

void retryForcedLoad() {
    struct Retrying : Stack::State {
        std::function<bool()> backgroundLoad() override {
            return [succeeds = ++tries == 5] { return succeeds; };
        }
        void onLoadFailed() override { stack().switchBase(*this); }
        int tries = 0;
    };
    Stack stack("stack");
    stack.add<Layer>("Menu");
    stack.add<Retrying>("Game");
    stack.start("Menu");
    for (int frame = 0; frame < 5; ++frame) {
        std::printf("%s ", stack.top()->name().c_str());
        stack.waitForLoads();
        stack.update(0, 1);
    }
}

} // namespace

int main(int, char** arguments) {
    const std::map<std::string, void (*)()> scenes{
        {"destroy",
         [] {
             inEachCallback([](Game& game) {
                 game.stack.reset();
                 game.machine.reset();
             });
         }},
        {"throw", [] { inEachCallback([](Game&) { throw std::runtime_error("the game's own"); }); }},
        {"play", [] { inEachCallback([](Game& game) { game.play(); }); }},
        {"reenter", reenter},
        {"destructors", lookFromDestructors},
        {"exit-in-job", exitInJob},
        {"exit-in-callback", exitInCallback},
        {"retry", retryForcedLoad}};
    scenes.at(arguments[1])();
}
