// A manager that queues requests, and applies or refuses them at the end of the frame.
#include <statescope/statescope.hpp>

#include <algorithm>
#include <vector>

enum class ScreenId { Title, Game, Pause };

class Screens {
public:
    void requestPush(ScreenId id) { m_queue.push_back({true, id, m_machine.request(STATESCOPE_PUSH, id)}); }
    void requestPop() { m_queue.push_back({false, {}, m_machine.request(STATESCOPE_POP, nullptr)}); }

    void applyRequests() {
        for (const Request& request : m_queue) {
            if (!request.push)
                m_stack.pop_back();
            else if (std::count(m_stack.begin(), m_stack.end(), request.id) == 0)
                m_stack.push_back(request.id);
            else
                m_machine.refused(request.number, "already open");
            m_machine.sync(m_stack);
        }
        m_queue.clear();
    }

private:
    struct Request {
        bool push;
        ScreenId id;
        unsigned number;
    };
    std::vector<ScreenId> m_stack;
    std::vector<Request> m_queue;
    statescope::Machine m_machine{"screens"};
};

int main() {
    Screens screens;
    screens.requestPush(ScreenId::Title);
    screens.applyRequests();

    statescope::tick();
    screens.requestPop();
    screens.requestPush(ScreenId::Game);
    screens.requestPush(ScreenId::Game);
    screens.applyRequests();
}
