// Uses the C++ layer and both managers without exceptions or RTTI. It prints what its states saw, and gives
// each transition of the machine "lines" its own line number as the state's name.
#include <statescope/state_machine.hpp>
#include <statescope/state_stack.hpp>

namespace {

enum class Mode { Title, Play };
enum Unfixed { kOne = 1, kTwo };

struct Named {
    const char* stateName() const { return "Named"; }
};

struct Pad {
    int buttons;
};
int playerEvents(const Pad& pad) {
    return pad.buttons;
}

struct Layer : statescope::StackState<Pad> {
    std::function<bool()> backgroundLoad() override {
        return [] { return true; };
    }
    void onActive(StackState*) override { std::puts(name().c_str()); }
};

struct Step : statescope::MachineState<Mode> {
    void onActive() override { std::puts(name().c_str()); }
    Mode update(double) override { return id() == Mode::Play ? quit() : go(Mode::Play); }
};

void goThroughOneFunction(statescope::Machine& machine, int line,
                          statescope::Origin origin = STATESCOPE_CALLER) {
    machine.push(line, origin);
}

} // namespace

int main() {
    statescope::Machine lines("lines");
    lines.push(__LINE__);
    lines.replace(__LINE__, "with a reason");
    lines.sync(__LINE__);
    goThroughOneFunction(lines, __LINE__);

    statescope::Machine names("names");
    names.startOnlyRecipe("early", [] { return statescope::refuseRecipe("not today"); });
    names.recipe("unused", [](const char*) { return STATESCOPE_DONE; });
    names.sync(std::vector{Mode::Title, Mode::Play, static_cast<Mode>(9)});
    names.sync(kTwo);
    names.sync(std::make_unique<Named>());
    names.watch("mode", Mode::Play);

    statescope::StateStack<Pad> stack("stack");
    stack.setShape(STATESCOPE_STACK);
    stack.setLabel("Only");
    stack.setParent(names, Mode::Play);
    statescope::input(std::string("Escape"));
    stack.add<Layer>("Loaded");
    stack.start("Loaded");
    stack.waitForLoads();
    if (statescope::tick())
        stack.update(Pad{1}, 0.1);
    stack.render();

    statescope::StateMachine<Mode> machine("machine");
    machine.setShape(STATESCOPE_NESTED);
    machine.setLabel("Only");
    machine.setParent(stack.machine(), "Loaded");
    machine.add<Step>(Mode::Title, "Title");
    machine.add<Step>(Mode::Play, "Play");
    machine.start(Mode::Title);
    while (machine.frame(0.1)) {
    }
    if (!machine.active())
        statescope::failed(std::string("no state is active"));
}
