// How a StateMachine runs its frames and changes its state. Part of state_machine.hpp.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "machine_state.hpp"
#include "manager_core.hpp"

#include <optional>

namespace statescope::detail {
inline namespace STATESCOPE_BUILD {

/// Any callback may close it, which destroys the states.
template <class Id>
class MachineCore : public ManagerCore {
public:
    using State = MachineState<Id>;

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

    using ManagerCore::ManagerCore;

    std::vector<std::unique_ptr<State>> states;
    State* active = nullptr;
    Choice returning;
    std::optional<Id> refused;
    bool quit = false;
    bool hasPaths = false;

    void close() {
        closed = quit = true;
        active = nullptr;
        m_next.id.reset();
        while (!states.empty()) {
            // Its destructor may look at the others.
            const std::unique_ptr<State> newest = std::move(states.back());
            states.pop_back();
        }
    }

    State* find(Id id) const {
        for (const auto& state : states) {
            if (state->m_id == id)
                return state.get();
        }
        return nullptr;
    }

    std::vector<std::string> pathOf(const std::string& name) const {
        if (!hasPaths)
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

    bool switchTo(Id id, const Origin& origin) {
        if (closed)
            return false;
        if (!find(id))
            return refuse(id, origin);
        m_next.set(id, origin);
        settle();
        return true;
    }

    bool force(Id id, const char* argument, const Origin& origin) {
        if (closed || m_forcing >= kMaxDepth)
            return false;
        if (State* state = find(id)) {
            const Nested forcing(m_forcing);
            if (!state->onForced(argument))
                return false;
        }
        return switchTo(id, origin);
    }

    bool forcePath(const std::vector<std::string>& path, const char* argument) {
        for (const auto& state : states) {
            if (state->m_path == path)
                return force(state->m_id, argument, STATESCOPE_CALLER);
        }
        return refuseRecipe(hasPaths ? "no state has that path" : "the machine has one state at a time");
    }

    /// Returns whether the machine still runs.
    bool frame(double seconds) {
        if (!active || quit || !mayCall())
            return !quit;
        {
            const Nested pass(m_passes);
            refused.reset();
            returning.id.reset();
            // An exception may have cut its activation short.
            initialise(*active);
            if (closed)
                return false;
            const Id returned = update(seconds);
            render();
            if (closed)
                return false;
            follow(returned);
        }
        settle();
        return !quit;
    }

    void render() {
        if (active && mayCall()) {
            const Nested pass(m_passes);
            const Timed timed = dispatch(STATESCOPE_RENDER, 1);
            active->render();
        }
        settle();
    }

private:
    STATESCOPE_THIN Timed dispatch(statescope_phase phase, double amount) {
        return machine.dispatch(active->m_path.size() - 1, phase, amount);
    }

    static void initialise(State& state) {
        if (!std::exchange(state.m_initialised, true))
            state.initialise();
    }

    Id update(double seconds) {
        const Timed timed = dispatch(STATESCOPE_SIMULATE, seconds);
        return active->update(seconds);
    }

    void follow(Id returned) {
        const Origin origin = returning.id == returned ? returning.origin() : Origin(nullptr, nullptr, 0);
        if (!find(returned))
            refuse(returned, origin);
        else if (returned == active->m_id)
            machine.returned(returned, origin);
        else if (!m_next.id)
            m_next.set(returned, origin);
    }

    bool refuse(Id id, const Origin& origin) {
        refused = machine.returned(id, origin);
        return false;
    }

    void settle() {
        if (m_passes > 0)
            return;
        const Nested pass(m_passes);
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
            const Timed timed = machine.lifecycle(path.back().c_str(), STATESCOPE_INACTIVE);
            leaving.onInactive();
        }
        if (closed)
            return;
        for (size_t step = path.size() - 1; step-- > kept;)
            static_cast<void>(machine.lifecycle(path[step].c_str(), STATESCOPE_INACTIVE));
    }

    void activate(State& entering) {
        State* const leaving = std::exchange(active, &entering);
        const std::vector<std::string>& path = entering.m_path;
        // To the hook, an ID whose state is already on top is no transition.
        if (leaving && leaving->m_path == path)
            machine.replace(path.back().c_str(), m_next.origin());
        machine.returned(entering.m_id, m_next.origin());
        entering.reportDetail();
        size_t kept = 0;
        if (leaving) {
            while (kept + 1 < path.size() && kept < leaving->m_path.size() &&
                   leaving->m_path[kept] == path[kept])
                ++kept;
            deactivate(*leaving, kept);
        }
        if (closed)
            return;
        for (size_t step = kept; step + 1 < path.size(); ++step)
            static_cast<void>(machine.lifecycle(path[step].c_str(), STATESCOPE_ACTIVE));
        const Timed timed = machine.lifecycle(path.back().c_str(), STATESCOPE_ACTIVE);
        initialise(entering);
        if (!closed)
            entering.onActive();
    }

    Choice m_next;
    /// How many calls of onForced() are under way.
    int m_forcing = 0;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope::detail

#endif
