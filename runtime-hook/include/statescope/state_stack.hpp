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

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "stack_core.hpp"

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

    explicit StateStack(const char* name) : m_core(std::make_shared<Core>(name)) {
        machine().stackRecipe([weak = std::weak_ptr<Core>(m_core)](const std::vector<std::string>& names,
                                                                   const char* argument) {
            const std::shared_ptr<Core> core = weak.lock();
            return core && core->force(names, argument, STATESCOPE_CALLER);
        });
    }
    StateStack(const StateStack&) = delete;
    StateStack& operator=(const StateStack&) = delete;
    /// Waits for loads, then destroys the states, newest first. No callback runs: clear() first for that.
    /// To the states' destructors the stack is empty, and refuses every operation.
    ~StateStack() {
        if (!Core::abandon(m_core))
            m_core->close();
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
        State& state = *m_core->states.emplace_back(std::move(made));
        state.m_stack = this;
        state.m_name = name;
        machine().declare(state.m_name.c_str());
        return added;
    }

    // ---- Operations ----
    // Each is applied at once or, when asked for inside a callback, in order when that pass ends. False: it
    // is refused, judged by the stack that the operations before it will leave.

    /// Runs the forced start if there is one, else pushes `first`.
    bool start(Target first, Origin origin = STATESCOPE_CALLER) {
        const std::shared_ptr<Core> core = m_core;
        return (!core->closed && core->machine.start()) || core->ask(Op::Push, first.m_name, origin);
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
        return held()->force(bottomFirst, argument ? argument : "", origin);
    }

    // ---- The frame ----

    /// Input, simulation and animation. Skip it while statescope::tick() is false, but keep calling render().
    void update(Input& events, double seconds) {
        const std::shared_ptr<Core> core = m_core;
        input(events);
        if (!core->closed)
            simulate(seconds);
        if (!core->closed)
            animate(seconds);
    }
    void update(Input&& events, double seconds) { update(events, seconds); }

    void input(Input& events) {
        held()->topDown([&](State& state, size_t layer) {
            const Timed timed =
                machine().dispatch(layer, STATESCOPE_INPUT, detail::countPlayerEvents(events));
            state.input(events);
        });
    }
    /// States that have finished loading enter first.
    void simulate(double seconds) {
        const std::shared_ptr<Core> core = m_core;
        core->collectLoads();
        core->topDown([&](State& state, size_t layer) {
            const Timed timed = machine().dispatch(layer, STATESCOPE_SIMULATE, seconds);
            state.simulate(seconds);
        });
    }
    /// Also advances the clocks of renderIn() and renderOut(), which no state can stop.
    void animate(double seconds) {
        for (const auto* list : {&m_core->stack, &m_core->outgoing}) {
            for (State* state : *list)
                state->m_sinceChange += seconds;
        }
        held()->topDown([&](State& state, size_t layer) {
            const Timed timed = machine().dispatch(layer, STATESCOPE_ANIMATE, seconds);
            state.animate(seconds);
        });
    }
    /// Draws the stack from the bottom up, then the outgoing states in the order that they left.
    void render() { held()->render(); }

    // ---- Loads ----

    bool loading() const { return m_core->loading(); }
    /// No state that is loading will enter. Jobs that have begun run on to their end.
    void cancelLoads() { m_core->cancelLoads(); }
    /// Blocks until the jobs have ended, so that a replay enters their states in a known frame.
    void waitForLoads() { held()->waitForLoads(); }

    // ---- Queries ----

    /// Bottom first.
    const std::vector<State*>& states() const { return m_core->stack; }
    State* top() const { return empty() ? nullptr : states().back(); }
    bool empty() const { return states().empty(); }
    bool contains(Target state) const {
        return std::find(states().begin(), states().end(), find(state.m_name)) != states().end();
    }
    /// A state that was added, on the stack or not; else null.
    State* find(std::string_view name) const { return m_core->find(name); }
    /// Whether a state has yet to finish its renderIn() or renderOut().
    bool animating() const {
        return !m_core->outgoing.empty() ||
               std::any_of(states().begin(), states().end(), [](State* state) { return state->m_entering; });
    }

    // ---- For the inspector: see Machine ----

    STATESCOPE_THIN void setShape(statescope_shape shape) { machine().setShape(shape); }
    void setLabel(const std::string& label) { machine().setLabel(label); }
    template <class ParentState>
    void setParent(const Machine& parent, const ParentState& state) {
        machine().setParent(parent, state);
    }
    /// For recipes, watched values and pictures. Do not report changes through it.
    Machine& machine() { return m_core->machine; }

private:
    using Core = detail::StackCore<Input>;
    using Op = typename Core::Op;

    /// For a call that runs callbacks.
    std::shared_ptr<Core> held() const { return m_core; }
    bool ask(Op op, Target target, const Origin& origin) { return held()->ask(op, target.m_name, origin); }

    std::shared_ptr<Core> m_core;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope

#endif
