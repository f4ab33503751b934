// What a game gives a StateMachine: its states. Part of state_machine.hpp.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "statescope.hpp"

#include <optional>

namespace statescope {

namespace detail {
inline namespace STATESCOPE_BUILD {
template <class Id>
class MachineCore;
}
} // namespace detail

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
    /// return false or refuseRecipe().
    virtual bool onForced(const char* /*argument*/) { return true; }

    // ---- Usable once the state has been added, so not in its constructor ----

    Id id() const { return m_id; }
    const std::string& name() const { return m_name; }
    StateMachine<Id>& owner() const { return *m_owner; }

    /// `return go(Id::Menu, "key pressed")` is `return Id::Menu`, and tells the inspector who asked and why.
    Id go(Id next, Origin origin = STATESCOPE_CALLER) const {
        m_owner->m_core->returning.set(next, origin);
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
    /// Says which level or which shop this visit is. If the state is not active, as in onForced(), that is
    /// kept for its next visit.
    void detail(std::string text) {
        m_waitingDetail = std::move(text);
        if (m_owner->m_core->active == this)
            reportDetail();
    }

private:
    friend class StateMachine<Id>;
    friend class detail::MachineCore<Id>;

    void reportDetail() {
        if (m_waitingDetail)
            m_owner->machine().detail(*m_waitingDetail);
        m_waitingDetail.reset();
    }

    StateMachine<Id>* m_owner = nullptr;
    Id m_id{};
    std::string m_name;
    /// The name, or in a nested machine its steps.
    std::vector<std::string> m_path;
    std::optional<std::string> m_waitingDetail;
    bool m_initialised = false;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope

#endif
