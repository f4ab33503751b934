// A manager that is a vector of pointers. No screen class is edited.
#include <statescope/statescope.hpp>

#include <memory>
#include <vector>

struct Screen {
    virtual ~Screen() = default;
    virtual void update() {}
};
struct World : Screen {};
struct PauseMenu : Screen {};

class Screens {
public:
    void push(std::unique_ptr<Screen> screen, statescope::Origin origin = STATESCOPE_CALLER) {
        m_stack.push_back(std::move(screen));
        m_machine.sync(m_stack, origin);
    }
    void pop() {
        m_machine.pop(); // first, so that popping an empty stack is on record before it crashes
        m_stack.pop_back();
    }
    void frame() {
        if (statescope::tick())
            m_stack.back()->update();
    }

private:
    std::vector<std::unique_ptr<Screen>> m_stack;
    statescope::Machine m_machine{"screens"};
};

int main() {
    Screens screens;
    screens.push(std::make_unique<World>());
    screens.frame();
    screens.push(std::make_unique<PauseMenu>(), "Escape pressed");
    screens.frame();
    screens.pop();
}
