// Who asked: the game's own word for it, and the call stack if a client wants that.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

class Origin {
public:
    /// Without the lock, since walking the stack takes the loader's. `caller` is the API's return address.
    Origin(const Hook& hook, const statescope_origin* given, const void* caller) : m_given(given) {
        if ((hook.capture.load(std::memory_order_relaxed) & format::Capture::kCallStacks) != 0)
            m_callCount = platform::captureCalls(caller, m_calls);
    }

    /// Makes room for the record of `size` bytes that comes next, and puts the Origin before it.
    void precede(Hook& hook, Machine& machine, size_t size) const {
        if (m_given || m_callCount > 0)
            put(hook, machine, size);
        else
            hook.prepare(machine, size);
    }

    template <class Body>
    void write(Hook& hook, Machine& machine, const Body& body) const {
        precede(hook, machine, format::recordSize<Body>());
        hook.mainRing().put(body);
        hook.mainRing().publish();
    }

private:
    void put(Hook& hook, Machine& machine, size_t size) const;

    const statescope_origin* m_given;
    size_t m_callCount = 0;
    platform::Call m_calls[platform::kMaxCalls];
};

} // namespace statescope::hook
