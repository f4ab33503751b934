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

#include "statescope.hpp"

#include <optional>

namespace statescope {
inline namespace STATESCOPE_BUILD {

template <class Id>
class StateMachine;

/// One state. It is made once, by StateMachine::add(), and may be visited many times.
template <class Id = int>
class MachineState {
public:
    MachineState() = default;
    MachineState(const MachineState&) = delete;
    MachineState& operator=(const MachineState&) = delete;
    virtual ~MachineState() = default;

    /// Called once, just before the first onActive().
    virtual void initialise() {}
    virtual void onActive() {}
    virtual void onInactive() {}

    /// Returns the next state's ID: id() to stay.
    virtual Id update(double seconds) = 0;
    virtual void render() {}

    /// The state is about to be forced, with the recipe's argument or "": make up what a visit needs, or
    /// return false to refuse.
    virtual bool onForced(const char* /*argument*/) { return true; }

    // ---- Usable once the state has been added, so not in its constructor ----

    Id id() const { return m_id; }
    const std::string& name() const { return m_name; }
    StateMachine<Id>& owner() const { return *m_owner; }

    /// `return go(Id::Menu, "key pressed")` is `return Id::Menu`, and tells the inspector who asked and why.
    Id go(Id next, Origin origin = STATESCOPE_CALLER) const {
        m_owner->m_returning.set(next, origin);
        return next;
    }
    /// `return quit()` stops the machine at the end of this frame.
    Id quit() const {
        m_owner->quit();
        return m_id;
    }
    /// Shows a number, text or enumerator with this state in the inspector.
    template <class Value>
    void watch(const char* valueName, const Value& value) const {
        m_owner->machine().watch(m_path.back().c_str(), valueName, value);
    }

private:
    friend class StateMachine<Id>;

    StateMachine<Id>* m_owner = nullptr;
    Id m_id{};
    std::string m_name;
    /// The name, or in a nested machine its steps.
    std::vector<std::string> m_path;
    bool m_initialised = false;
};

/// `Id` is an enum or an integer type, with values that fit an int. Use a machine from one thread.
template <class Id = int>
class StateMachine {
public:
    using State = MachineState<Id>;

    explicit StateMachine(const char* name) : m_machine(name) {
        m_machine.stackRecipe([this](const std::vector<std::string>& names, const char* argument) {
            for (const auto& state : m_states) {
                if (state->m_path == names)
                    return force(state->m_id, argument);
            }
            return false;
        });
    }
    StateMachine(const StateMachine&) = delete;
    StateMachine& operator=(const StateMachine&) = delete;
    /// Destroys the states, newest first. No callback runs.
    ~StateMachine() {
        while (!m_states.empty())
            m_states.pop_back();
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
            m_machine.declare(id, name.c_str());
        T& added = *made;
        State& state = *m_states.emplace_back(std::move(made));
        state.m_owner = this;
        state.m_id = id;
        state.m_name = name;
        state.m_path = pathOf(name);
        return added;
    }

    /// Runs the forced start if there is one, else activates `first`. False: no state has that ID.
    bool start(Id first, Origin origin = STATESCOPE_CALLER) {
        m_quit = false;
        return m_machine.start() || switchTo(first, origin);
    }

    /// Begins a visit from outside an update, also of the active state. Asked for inside a callback, it
    /// waits until that frame or change ends, and wins over a returned ID. False: no state has that ID.
    bool switchTo(Id id, Origin origin = STATESCOPE_CALLER) {
        if (!find(id))
            return refuse(id, origin);
        m_next.set(id, origin);
        settle();
        return true;
    }

    /// What the inspector's `STATE=ARGUMENT` does: asks the state's onForced(), then switches to it.
    bool force(Id id, const char* argument = "", Origin origin = STATESCOPE_CALLER) {
        State* state = find(id);
        if (state && !state->onForced(argument ? argument : ""))
            return false;
        return switchTo(id, origin);
    }

    /// Updates and renders the active state, then changes to the one whose ID it returned. Returns running().
    bool frame(double seconds) {
        if (!m_active || m_quit)
            return running();
        {
            const Pass pass(*this);
            m_refused.reset();
            m_returning.id.reset();
            const Id returned = update(seconds);
            render();
            const Origin origin =
                m_returning.id == returned ? m_returning.origin() : Origin(nullptr, nullptr, 0);
            if (!find(returned))
                refuse(returned, origin);
            else if (returned == m_active->m_id)
                m_machine.returned(returned, origin);
            else if (!m_next.id)
                m_next.set(returned, origin);
        }
        settle();
        return running();
    }

    /// Only draws the active state: for the frames in which statescope::tick() is false.
    void render() {
        if (m_active) {
            const Pass pass(*this);
            const Timed timed = dispatch(STATESCOPE_RENDER, 1);
            m_active->render();
        }
        settle();
    }

    /// No further frame runs. The active state stays the active one.
    void quit() { m_quit = true; }
    /// False once a state has asked to quit.
    bool running() const { return !m_quit; }

    /// Null before the start.
    State* active() const { return m_active; }
    State* find(Id id) const {
        for (const auto& state : m_states) {
            if (state->m_id == id)
                return state.get();
        }
        return nullptr;
    }
    /// The unregistered ID that was refused in or since the latest frame, if any.
    std::optional<Id> refusedId() const { return m_refused; }

    // ---- For the inspector: see Machine ----

    /// With STATESCOPE_NESTED, a state's name is its path, as in "Hunting/Chase". Call it before the start.
    STATESCOPE_THIN void setShape(statescope_shape shape) {
        m_machine.setShape(shape);
        if (m_active)
            return;
        m_nested = shape == STATESCOPE_NESTED;
        for (const auto& state : m_states)
            state->m_path = pathOf(state->m_name);
    }
    void setLabel(const std::string& label) { m_machine.setLabel(label); }
    template <class ParentState>
    void setParent(const Machine& parent, const ParentState& state) {
        m_machine.setParent(parent, state);
    }
    /// For recipes, watched values and pictures. Do not report changes through it.
    Machine& machine() { return m_machine; }

private:
    friend class MachineState<Id>;

    /// Callbacks that keep switching to each other would otherwise hang the game.
    static constexpr int kMaxChain = 1000;

    /// An ID, and a copy of who asked for it.
    struct Choice {
        void set(Id chosen, const Origin& from) {
            id = chosen;
            reason = from.reason ? from.reason : "";
            file = from.file ? from.file : "";
            line = from.line;
        }
        Origin origin() const {
            return {reason.empty() ? nullptr : reason.c_str(), file.empty() ? nullptr : file.c_str(), line};
        }

        std::optional<Id> id;
        std::string reason;
        std::string file;
        int line = 0;
    };

    /// While one lives, a change waits.
    struct Pass {
        explicit Pass(StateMachine& owner) : depth(++owner.m_passes) {}
        Pass(const Pass&) = delete;
        ~Pass() { --depth; }
        int& depth;
    };

    std::vector<std::string> pathOf(const std::string& name) const {
        if (!m_nested)
            return {name};
        std::vector<std::string> path(1);
        for (size_t at = 0; at < name.size(); ++at) {
            if (name[at] == '/')
                path.emplace_back();
            else if (name[at] == '\\' && (name[at + 1] == '/' || name[at + 1] == '\\'))
                path.back() += name[++at];
            else
                path.back() += name[at];
        }
        return path;
    }

    STATESCOPE_THIN Timed dispatch(statescope_phase phase, double amount) {
        return m_machine.dispatch(m_active->m_path.size() - 1, phase, amount);
    }

    Id update(double seconds) {
        const Timed timed = dispatch(STATESCOPE_SIMULATE, seconds);
        return m_active->update(seconds);
    }

    bool refuse(Id id, const Origin& origin) {
        m_refused = m_machine.returned(id, origin);
        return false;
    }

    void settle() {
        if (m_passes > 0)
            return;
        const Pass pass(*this);
        for (int chain = 0; m_next.id && chain < kMaxChain; ++chain)
            activate(*find(*std::exchange(m_next.id, std::nullopt)));
    }

    /// The steps of its path from `kept` on end. Its parents have no callbacks, but the inspector expects
    /// them.
    void deactivate(State& leaving, size_t kept) {
        const std::vector<std::string>& path = leaving.m_path;
        if (kept == path.size())
            return leaving.onInactive();
        {
            const Timed timed = m_machine.lifecycle(path.back().c_str(), STATESCOPE_INACTIVE);
            leaving.onInactive();
        }
        for (size_t step = path.size() - 1; step-- > kept;)
            static_cast<void>(m_machine.lifecycle(path[step].c_str(), STATESCOPE_INACTIVE));
    }

    void activate(State& entering) {
        State* const leaving = std::exchange(m_active, &entering);
        const std::vector<std::string>& path = entering.m_path;
        // To the hook, an ID whose state is already on top is no transition.
        if (leaving && leaving->m_path == path)
            m_machine.replace(path.back().c_str(), m_next.origin());
        m_machine.returned(entering.m_id, m_next.origin());
        size_t kept = 0;
        if (leaving) {
            while (kept + 1 < path.size() && kept < leaving->m_path.size() &&
                   leaving->m_path[kept] == path[kept])
                ++kept;
            deactivate(*leaving, kept);
        }
        for (size_t step = kept; step + 1 < path.size(); ++step)
            static_cast<void>(m_machine.lifecycle(path[step].c_str(), STATESCOPE_ACTIVE));
        const Timed timed = m_machine.lifecycle(path.back().c_str(), STATESCOPE_ACTIVE);
        if (!std::exchange(entering.m_initialised, true))
            entering.initialise();
        entering.onActive();
    }

    Machine m_machine;
    std::vector<std::unique_ptr<State>> m_states;
    State* m_active = nullptr;
    Choice m_returning;
    Choice m_next;
    std::optional<Id> m_refused;
    int m_passes = 0;
    bool m_quit = false;
    bool m_nested = false;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope
