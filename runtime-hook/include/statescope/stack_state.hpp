// What a game gives a StateStack: its states and its input type. Part of state_stack.hpp.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "statescope.hpp"

#include <optional>

namespace statescope {

namespace detail {

template <class Input>
using FreeEvents = decltype(playerEvents(std::declval<const Input&>()));
template <class Input>
using MemberEvents = decltype(std::declval<const Input&>().playerEvents());
template <class Input>
using Size = decltype(std::declval<const Input&>().size());

template <class Input>
double countPlayerEvents(const Input& input) {
    if constexpr (kCompiles<FreeEvents, Input>) {
        return static_cast<double>(playerEvents(input));
    } else if constexpr (kCompiles<MemberEvents, Input>) {
        return static_cast<double>(input.playerEvents());
    } else if constexpr (kCompiles<Size, Input>) {
        return static_cast<double>(input.size());
    } else {
        static_assert(std::is_constructible_v<bool, const Input&>,
                      "StateStack must know how much of the player's input is left: give the input type a "
                      "playerEvents() or size() member, or define playerEvents(const Input&)");
        return static_cast<bool>(input) ? 1 : 0;
    }
}

inline namespace STATESCOPE_BUILD {
template <class Input>
class StackCore;
}

} // namespace detail

inline namespace STATESCOPE_BUILD {

template <class Input>
class StateStack;

/// One screen. It is made once, by StateStack::add(), and may be visited many times. Override what you need.
template <class Input>
class StackState {
public:
    StackState() = default;
    StackState(const StackState&) = delete;
    StackState& operator=(const StackState&) = delete;
    virtual ~StackState() = default;

    // ---- Life cycle. The stack has already changed when these run. ----

    /// A visit begins. `parent` is the state below, or null.
    virtual void onActive(StackState* /*parent*/) {}
    virtual void onTopmost() {}
    virtual void onObscured() {}
    virtual void onInactive() {}

    // ---- The frame. What a state leaves in the argument is what the states below receive. ----

    virtual void input(Input& /*input*/) {}
    virtual void simulate(double& /*seconds*/) {}
    virtual void animate(double& /*seconds*/) {}
    virtual void render() {}

    /// Called instead of render() from the start of a visit, with the seconds since, until it returns true.
    virtual bool renderIn(double /*elapsed*/) {
        render();
        return true;
    }
    /// Called after a visit, with the seconds since it ended, until it returns true or a new visit begins.
    virtual bool renderOut(double /*elapsed*/) { return true; }

    // ---- Loading ----

    /// Called when an operation asks for this state. If it returns a job, that runs on another thread while
    /// the frames go on, and the state enters once it has returned true. The job must not touch what the
    /// frames use: let it fill a member that onActive() takes over.
    virtual std::function<bool()> backgroundLoad() { return {}; }
    /// Asked each frame after the job has succeeded, so that a loading screen can stay up. Not asked when
    /// the state is forced.
    virtual bool readyToEnter() { return true; }
    /// The job returned false or threw, and the stack is as it was.
    virtual void onLoadFailed() {}

    /// The state is about to be forced, with the recipe's argument or "". This comes before its load and
    /// before the stack changes: make up what a visit needs, or return false or refuseRecipe().
    virtual bool onForced(const char* /*argument*/) { return true; }

    // ---- Usable once the state has been added, so not in its constructor ----

    const std::string& name() const { return m_name; }
    StateStack<Input>& stack() const { return *m_stack; }
    /// Shows a number, text or enumerator with this state in the inspector.
    template <class Value>
    void watch(const char* valueName, const Value& value) const {
        m_stack->machine().watch(m_name.c_str(), valueName, value);
    }
    /// Says which level or which shop this visit is. If the state is not on top, as in onForced(), that takes
    /// effect when it next is.
    void detail(std::string text) {
        m_waitingDetail = std::move(text);
        if (m_stack->top() == this)
            reportDetail();
    }

private:
    friend class StateStack<Input>;
    friend class detail::StackCore<Input>;

    void reportDetail() {
        if (m_waitingDetail)
            m_stack->machine().detail(*m_waitingDetail);
        m_waitingDetail.reset();
    }

    StateStack<Input>* m_stack = nullptr;
    std::string m_name;
    std::optional<std::string> m_waitingDetail;
    double m_sinceChange = 0;
    bool m_entering = false;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope

#endif
