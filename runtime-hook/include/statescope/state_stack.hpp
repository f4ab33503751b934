// StateStack: a ready-made manager of layered screens, which reports everything to the inspector by itself
// and works the same with the hook compiled out. docs/reference/managers.md is its manual.
//
//     statescope::StateStack<Input> screens{"screens"};
//     screens.add<Menu>("Menu");
//     screens.add<Gameplay>("Gameplay", world);
//     screens.start("Menu");
//     while (!screens.empty()) {
//         Input input = readInput();
//         if (statescope::tick())
//             screens.update(input, seconds);
//         screens.render();
//     }
#pragma once

#include "background_job.hpp"
#include "stack_state.hpp"

#include <algorithm>
#include <deque>
#include <list>

namespace statescope {
inline namespace STATESCOPE_BUILD {

/// `Input` is the game's own type for one frame's input. Use a stack from one thread.
template <class Input>
class StateStack {
public:
    using State = StackState<Input>;

    /// A state, given by name or by reference.
    class Target {
    public:
        Target(const char* name) : m_name(name ? name : "") {}
        Target(std::string_view name) : m_name(name) {}
        Target(const std::string& name) : m_name(name) {}
        Target(const State& state) : m_name(state.name()) {}

    private:
        friend class StateStack;
        std::string_view m_name;
    };

    explicit StateStack(const char* name) : m_machine(name) {
        m_machine.stackRecipe([this](const std::vector<std::string>& states, const char* argument) {
            return force(states, argument);
        });
    }
    StateStack(const StateStack&) = delete;
    StateStack& operator=(const StateStack&) = delete;
    /// Waits for loads, then destroys the states, newest first. No callback runs: clear() first for that.
    ~StateStack() {
        m_loads.clear();
        while (!m_states.empty())
            m_states.pop_back();
    }

    /// Makes a state, which lives as long as the stack. Names must differ.
    template <class T, class... Arguments>
    T& add(const std::string& name, Arguments&&... arguments) {
        return add(name, std::make_unique<T>(std::forward<Arguments>(arguments)...));
    }
    template <class T>
    T& add(const std::string& name, std::unique_ptr<T> made) {
        if (find(name))
            std::fprintf(stderr, "statescope: two states are named \"%s\"; the first is used\n",
                         name.c_str());
        T& added = *made;
        State& state = *m_states.emplace_back(std::move(made));
        state.m_stack = this;
        state.m_name = name;
        m_machine.declare(state.m_name.c_str());
        return added;
    }

    // ---- Operations ----
    // Each is applied at once or, when asked for inside a callback, in order when that pass ends. False: it
    // is refused, judged by the stack that the operations before it will leave.

    /// Runs the forced start if there is one, else pushes `first`.
    bool start(Target first, Origin origin = STATESCOPE_CALLER) {
        return m_machine.start() || push(first, origin);
    }
    bool push(Target state, Origin origin = STATESCOPE_CALLER) { return ask(Op::Push, state, origin); }
    bool pop(Origin origin = STATESCOPE_CALLER) { return ask(Op::Pop, "", origin); }
    /// Replaces the top only, which may be the same state.
    bool replace(Target state, Origin origin = STATESCOPE_CALLER) { return ask(Op::Replace, state, origin); }
    /// Replaces the whole stack, and cancels the loads asked for before it.
    bool switchBase(Target state, Origin origin = STATESCOPE_CALLER) {
        return ask(Op::SwitchBase, state, origin);
    }
    /// Empties the stack, and cancels the loads asked for before it.
    bool clear(Origin origin = STATESCOPE_CALLER) { return ask(Op::Clear, "", origin); }

    /// Starts afresh with this stack, as the inspector's `Gameplay/Pause=ARGUMENT` does: each state's
    /// onForced() is asked and its load is waited for. If any refuses or fails, the stack stays as it was.
    bool force(const std::vector<std::string>& bottomFirst, const char* argument = "",
               Origin origin = STATESCOPE_CALLER) {
        std::vector<Operation> operations;
        for (const std::string& name : bottomFirst) {
            const Operation next = describe(operations.empty() ? Op::SwitchBase : Op::Push, name, origin);
            if (!next.state)
                return refuse(next, kUnknown);
            if (std::count(bottomFirst.begin(), bottomFirst.end(), name) > 1)
                return refuse(next, "a state can be on the stack only once");
            operations.push_back(next);
        }
        if (operations.empty())
            return false;
        {
            const Pass pass(*this);
            for (const Operation& operation : operations) {
                if (!operation.state->onForced(argument ? argument : ""))
                    return refuse(operation, "the state refused to be forced");
            }
            cancelLoads();
            for (const Operation& operation : operations) {
                if (!loadNow(operation, operation.state->backgroundLoad()))
                    return false;
            }
            for (Operation& operation : operations)
                enqueue(std::move(operation));
        }
        settle();
        return true;
    }

    // ---- The frame ----

    /// Input, simulation and animation. Skip it while statescope::tick() is false, but keep calling render().
    void update(Input& events, double seconds) {
        input(events);
        simulate(seconds);
        animate(seconds);
    }
    void update(Input&& events, double seconds) { update(events, seconds); }

    void input(Input& events) {
        topDown([&](State& state, size_t layer) {
            const Timed timed =
                m_machine.dispatch(layer, STATESCOPE_INPUT, detail::countPlayerEvents(events));
            state.input(events);
        });
    }
    /// States that have finished loading enter first.
    void simulate(double seconds) {
        collectLoads();
        topDown([&](State& state, size_t layer) {
            const Timed timed = m_machine.dispatch(layer, STATESCOPE_SIMULATE, seconds);
            state.simulate(seconds);
        });
    }
    /// Also advances the clocks of renderIn() and renderOut(), which no state can stop.
    void animate(double seconds) {
        for (const auto* states : {&m_stack, &m_outgoing}) {
            for (State* state : *states)
                state->m_sinceChange += seconds;
        }
        topDown([&](State& state, size_t layer) {
            const Timed timed = m_machine.dispatch(layer, STATESCOPE_ANIMATE, seconds);
            state.animate(seconds);
        });
    }
    /// Draws the stack from the bottom up, then the outgoing states in the order that they left.
    void render() {
        {
            const Pass pass(*this);
            for (size_t layer = 0; layer < m_stack.size(); ++layer) {
                State& state = *m_stack[layer];
                const Timed timed = m_machine.dispatch(layer, STATESCOPE_RENDER);
                if (state.m_entering)
                    state.m_entering = !state.renderIn(state.m_sinceChange);
                else
                    state.render();
            }
            for (size_t index = 0; index < m_outgoing.size();) {
                State* state = m_outgoing[index];
                if (state->renderOut(state->m_sinceChange))
                    erase(m_outgoing, state);
                else
                    ++index;
            }
        }
        settle();
    }

    // ---- Loads ----

    bool loading() const {
        return std::any_of(m_loads.begin(), m_loads.end(), [](const Load& load) { return !load.cancelled; });
    }
    /// No state that is loading will enter. Jobs that have begun run on to their end.
    void cancelLoads() {
        for (Load& load : m_loads) {
            if (!std::exchange(load.cancelled, true))
                refuse(load.operation, "its background load was cancelled");
        }
    }
    /// Blocks until the jobs have ended, so that a replay enters their states in a known frame.
    void waitForLoads() {
        for (Load& load : m_loads) {
            if (!load.cancelled)
                load.job.start();
            load.job.wait();
        }
    }

    // ---- Queries ----

    /// Bottom first.
    const std::vector<State*>& states() const { return m_stack; }
    State* top() const { return m_stack.empty() ? nullptr : m_stack.back(); }
    bool empty() const { return m_stack.empty(); }
    bool contains(Target state) const { return holds(m_stack, find(state.m_name)); }
    /// A state that was added, on the stack or not; else null.
    State* find(std::string_view name) const {
        for (const auto& state : m_states) {
            if (state->m_name == name)
                return state.get();
        }
        return nullptr;
    }
    /// Whether a state has yet to finish its renderIn() or renderOut().
    bool animating() const {
        return !m_outgoing.empty() ||
               std::any_of(m_stack.begin(), m_stack.end(), [](State* state) { return state->m_entering; });
    }

    // ---- For the inspector: see Machine ----

    STATESCOPE_THIN void setShape(statescope_shape shape) { m_machine.setShape(shape); }
    void setLabel(const std::string& label) { m_machine.setLabel(label); }
    template <class ParentState>
    void setParent(const Machine& parent, const ParentState& state) {
        m_machine.setParent(parent, state);
    }
    /// For recipes, watched values and pictures. Do not report changes through it.
    Machine& machine() { return m_machine; }

private:
    /// As statescope_op, which may not appear in a symbol once the hook is compiled out.
    enum class Op { Push, Pop, Replace, SwitchBase, Clear };

    static constexpr const char* kUnknown = "no state of this name was added";
    /// Callbacks that keep asking for each other would otherwise hang the game.
    static constexpr int kMaxChain = 1000;

    struct Operation {
        bool enters() const { return op != Op::Pop && op != Op::Clear; }
        const char* stateName() const { return enters() ? name.c_str() : nullptr; }
        Origin origin() const { return {reason.empty() ? nullptr : reason.c_str(), file.c_str(), line}; }

        Op op;
        State* state;
        std::string name;
        std::string reason;
        std::string file;
        int line;
    };

    struct Load {
        Load(Operation waiting, std::function<bool()> work)
            : operation(std::move(waiting)), job(std::move(work)) {}

        Operation operation;
        detail::BackgroundJob job;
        bool cancelled = false;
    };

    /// While one lives, operations are queued.
    struct Pass {
        explicit Pass(StateStack& stack) : depth(++stack.m_passes) {}
        Pass(const Pass&) = delete;
        ~Pass() { --depth; }
        int& depth;
    };

    static bool holds(const std::vector<State*>& states, const State* state) {
        return std::find(states.begin(), states.end(), state) != states.end();
    }
    static void erase(std::vector<State*>& states, const State* state) {
        states.erase(std::remove(states.begin(), states.end(), state), states.end());
    }
    /// How many of the bottom layers outlast an operation.
    static size_t keptBy(Op op, size_t depth) {
        if (op == Op::Push)
            return depth;
        return (op == Op::Pop || op == Op::Replace) && depth > 0 ? depth - 1 : 0;
    }

    Operation describe(Op op, std::string_view name, const Origin& origin) const {
        Operation operation{op,
                            nullptr,
                            std::string(name),
                            origin.reason ? origin.reason : "",
                            origin.file ? origin.file : "",
                            origin.line};
        if (operation.enters())
            operation.state = find(name);
        return operation;
    }

    bool ask(Op op, Target target, const Origin& origin) {
        Operation operation = describe(op, target.m_name, origin);
        bool accepted = false;
        {
            const Pass pass(*this);
            if (op == Op::Clear || (op == Op::SwitchBase && operation.state))
                cancelLoads();
            accepted = admit(operation) && loadOrEnqueue(std::move(operation));
        }
        settle();
        return accepted;
    }

    bool admit(const Operation& operation) {
        if (m_chain >= kMaxChain)
            return refuse(operation, "callbacks keep asking for operations, without end");
        if (!operation.enters())
            return !m_planned.empty() || refuse(operation, "the stack is empty");
        if (!operation.state)
            return refuse(operation, kUnknown);
        const auto kept = m_planned.begin() + static_cast<ptrdiff_t>(keptBy(operation.op, m_planned.size()));
        if (std::find(m_planned.begin(), kept, operation.state) != kept)
            return refuse(operation, "the state is already on the stack");
        for (const Load& load : m_loads) {
            if (!load.cancelled && load.operation.state == operation.state)
                return refuse(operation, "the state is already loading");
        }
        return true;
    }

    unsigned report(const Operation& operation) {
        return m_machine.request(static_cast<statescope_op>(operation.op), operation.stateName(),
                                 operation.origin());
    }

    bool refuse(const Operation& operation, const char* why) {
        m_machine.refused(report(operation), why);
        return false;
    }

    // A load's request is reported only when the load ends: however long that takes, it is not lost.
    bool loadOrEnqueue(Operation operation) {
        std::function<bool()> job = operation.state ? operation.state->backgroundLoad() : nullptr;
        if (job && !m_machine.inRecipe()) {
            m_loads.emplace_back(std::move(operation), std::move(job));
            return true;
        }
        // A recipe's transitions must happen inside it, to be marked as forced.
        if (!loadNow(operation, std::move(job)))
            return false;
        enqueue(std::move(operation));
        return true;
    }

    bool loadNow(const Operation& operation, std::function<bool()> work) {
        if (!work)
            return true;
        for (Load& earlier : m_loads) {
            if (earlier.operation.state == operation.state)
                earlier.job.wait();
        }
        detail::BackgroundJob job(std::move(work));
        job.start();
        job.wait();
        return job.succeeded() || failLoad(operation);
    }

    bool failLoad(const Operation& operation) {
        refuse(operation, "its background load failed");
        operation.state->onLoadFailed();
        return false;
    }

    /// A state's jobs never overlap: a new one waits for a cancelled one.
    void startLoads() {
        for (Load& load : m_loads) {
            const auto busyWithIt = [&](const Load& other) {
                return other.operation.state == load.operation.state && other.job.running();
            };
            if (!load.cancelled && std::none_of(m_loads.begin(), m_loads.end(), busyWithIt))
                load.job.start();
        }
    }

    void collectLoads() {
        if (m_loads.empty() || m_passes > 0)
            return;
        {
            const Pass pass(*this);
            for (auto load = m_loads.begin(); load != m_loads.end();) {
                const bool over = load->cancelled
                                      ? !load->job.running()
                                      : load->job.finished() &&
                                            (!load->job.succeeded() || load->operation.state->readyToEnter());
                if (!over) {
                    ++load;
                    continue;
                }
                if (!std::exchange(load->cancelled, true)) {
                    if (!load->job.succeeded())
                        failLoad(load->operation);
                    else if (admit(load->operation))
                        enqueue(load->operation);
                }
                load = m_loads.erase(load);
            }
        }
        settle();
    }

    void enqueue(Operation operation) {
        report(operation);
        m_planned.resize(keptBy(operation.op, m_planned.size()));
        if (operation.state)
            m_planned.push_back(operation.state);
        m_queue.push_back(std::move(operation));
        ++m_chain;
    }

    template <class Visit>
    void topDown(const Visit& visit) {
        {
            const Pass pass(*this);
            for (size_t layer = m_stack.size(); layer-- > 0;)
                visit(*m_stack[layer], layer);
        }
        settle();
    }

    /// Applies what is queued, unless a pass is still under way.
    void settle() {
        if (m_passes > 0)
            return;
        const Pass pass(*this);
        while (!m_queue.empty()) {
            const Operation next = std::move(m_queue.front());
            m_queue.pop_front();
            apply(next);
        }
        m_chain = 0;
        startLoads();
    }

    void apply(const Operation& operation) {
        const size_t kept = keptBy(operation.op, m_stack.size());
        const std::vector<State*> leaving(m_stack.begin() + static_cast<ptrdiff_t>(kept), m_stack.end());
        m_stack.resize(kept);
        State* const below = top();
        State* const entering = operation.state;
        for (State* state : leaving) {
            state->m_sinceChange = 0;
            m_outgoing.push_back(state);
        }
        if (entering) {
            erase(m_outgoing, entering);
            entering->m_entering = true;
            entering->m_sinceChange = 0;
            m_stack.push_back(entering);
        }
        const Op done = operation.op == Op::Replace && leaving.empty() ? Op::Push : operation.op;
        m_machine.change(static_cast<statescope_op>(done), operation.stateName(), entering,
                         operation.origin());

        for (auto state = leaving.rbegin(); state != leaving.rend(); ++state) {
            const Timed timed = m_machine.lifecycle((*state)->m_name.c_str(), *state, STATESCOPE_INACTIVE);
            (*state)->onInactive();
        }
        if (below && done == Op::Push) {
            const Timed timed = m_machine.lifecycle(below->m_name.c_str(), below, STATESCOPE_OBSCURED);
            below->onObscured();
        }
        if (entering) {
            const Timed timed = m_machine.lifecycle(entering->m_name.c_str(), entering, STATESCOPE_ACTIVE);
            entering->onActive(below);
        }
        if (State* uppermost = top()) {
            const Timed timed = m_machine.lifecycle(uppermost->m_name.c_str(), uppermost, STATESCOPE_TOPMOST);
            uppermost->onTopmost();
        }
    }

    Machine m_machine;
    std::vector<std::unique_ptr<State>> m_states;
    std::vector<State*> m_stack;
    /// The stack as it will be once the queue has been applied.
    std::vector<State*> m_planned;
    std::vector<State*> m_outgoing;
    std::deque<Operation> m_queue;
    std::list<Load> m_loads;
    int m_passes = 0;
    /// Operations accepted since the queue was last empty.
    int m_chain = 0;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope
