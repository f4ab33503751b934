// StateMachine: a ready-made manager of one state at a time, whose update returns the next state's ID. It
// reports everything to the inspector by itself and works the same with the hook compiled out.
// docs/reference/managers.md is its manual.
//
//     statescope::StateMachine<Id> screens{"screens"};
//     screens.add<Logo>(Id::Logo, "Logo");
//     screens.add<Menu>(Id::Menu, "Menu");
//     screens.start(Id::Logo);
//     while (screens.running()) {
//         if (statescope::tick())
//             screens.frame(seconds);
//         else
//             screens.render();
//     }
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "machine_core.hpp"

namespace statescope {
inline namespace STATESCOPE_BUILD {

/// `Id` is an enum or an integer type, with values that fit an int. Use a machine from one thread.
template <class Id = int>
class StateMachine {
public:
    using State = MachineState<Id>;

    explicit StateMachine(const char* name) : m_core(std::make_shared<Core>(name)) {
        machine().stackRecipe([weak = std::weak_ptr<Core>(m_core)](const std::vector<std::string>& names,
                                                                   const char* argument) {
            const std::shared_ptr<Core> core = weak.lock();
            return core && core->forcePath(names, argument);
        });
    }
    StateMachine(const StateMachine&) = delete;
    StateMachine& operator=(const StateMachine&) = delete;
    /// Destroys the states, newest first. No callback runs. To the states' destructors no state is active,
    /// and every switch is refused.
    ~StateMachine() {
        if (!Core::abandon(m_core))
            m_core->close();
    }

    /// Makes a state, which lives as long as the machine. IDs must differ.
    template <class T, class... Arguments>
    T& add(Id id, const std::string& name, Arguments&&... arguments) {
        return add(id, name, std::make_unique<T>(std::forward<Arguments>(arguments)...));
    }
    template <class T>
    T& add(Id id, const std::string& name, std::unique_ptr<T> made) {
        if (find(id))
            std::fprintf(stderr, "statescope: two states have the ID %d; the first is used\n",
                         static_cast<int>(id));
        else
            machine().declare(id, name.c_str());
        T& added = *made;
        State& state = *m_core->states.emplace_back(std::move(made));
        state.m_owner = this;
        state.m_id = id;
        state.m_name = name;
        state.m_path = m_core->pathOf(name);
        return added;
    }

    /// Runs the forced start if there is one, else activates `first`. False: no state has that ID.
    bool start(Id first, Origin origin = STATESCOPE_CALLER) {
        const std::shared_ptr<Core> core = m_core;
        if (core->closed)
            return false;
        core->quit = false;
        return core->machine.start() || core->switchTo(first, origin);
    }

    /// Begins a visit from outside an update, also of the active state. Asked for inside a callback, it
    /// waits until that frame or change ends, and wins over a returned ID. False: no state has that ID.
    bool switchTo(Id id, Origin origin = STATESCOPE_CALLER) { return held()->switchTo(id, origin); }

    /// What the inspector's `STATE=ARGUMENT` does: asks the state's onForced(), then switches to it.
    bool force(Id id, const char* argument = "", Origin origin = STATESCOPE_CALLER) {
        return held()->force(id, argument ? argument : "", origin);
    }

    /// Updates and renders the active state, then changes to the one whose ID it returned. Returns running().
    bool frame(double seconds) { return held()->frame(seconds); }

    /// Only draws the active state: for the frames in which statescope::tick() is false.
    void render() { held()->render(); }

    /// No further frame runs. The active state stays the active one.
    void quit() { m_core->quit = true; }
    /// False once a state has asked to quit.
    bool running() const { return !m_core->quit; }

    /// Null before the start.
    State* active() const { return m_core->active; }
    State* find(Id id) const { return m_core->find(id); }
    /// The unregistered ID that was refused in or since the latest frame, if any.
    std::optional<Id> refusedId() const { return m_core->refused; }

    // ---- For the inspector: see Machine ----

    /// With STATESCOPE_NESTED, a state's name is its path, as in "Hunting/Chase". Call it before the start.
    STATESCOPE_THIN void setShape(statescope_shape shape) {
        machine().setShape(shape);
        if (m_core->active)
            return;
        m_core->hasPaths = shape == STATESCOPE_NESTED;
        for (const auto& state : m_core->states)
            state->m_path = m_core->pathOf(state->m_name);
    }
    void setLabel(const std::string& label) { machine().setLabel(label); }
    template <class ParentState>
    void setParent(const Machine& parent, const ParentState& state) {
        machine().setParent(parent, state);
    }
    /// For recipes, watched values and pictures. Do not report changes through it.
    Machine& machine() { return m_core->machine; }

private:
    friend class MachineState<Id>;

    using Core = detail::MachineCore<Id>;

    /// For a call that runs callbacks.
    std::shared_ptr<Core> held() const { return m_core; }

    std::shared_ptr<Core> m_core;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope

#endif
