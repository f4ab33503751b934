// Who asked for a change: the file, line and reason that the game gave, and the call stack if it is captured.
#pragma once

#include "format/protocol.h"
#include "src/record/recorder.h"

namespace statescope::hook {

/// Fills `frames`, and returns their bytes.
std::string_view internCalls(Recorder& recorder, const platform::Call* calls, size_t count,
                             format::CallFrame (&frames)[platform::kMaxCalls]);

class Origin {
public:
    /// Nothing is known.
    Origin() : m_given(nullptr) {}

    /// Without the lock, since walking the stack takes the loader's lock. `caller` is the API's return
    /// address.
    Origin(const Recorder& recorder, const statescope_origin* given, const void* caller) : m_given(given) {
        if (recorder.captures(format::Capture::kCallStacks))
            m_callCount = platform::captureCalls(caller, m_calls);
    }

    /// Makes room for the record of `size` bytes that comes next, and puts the Origin before it.
    void writeBefore(Recorder& recorder, Machine& machine, size_t size) const {
        if (m_given || m_callCount > 0)
            put(recorder, machine, size);
        else
            recorder.prepare(machine, size);
    }

    template <class Body>
    void write(Recorder& recorder, Machine& machine, const Body& body) const {
        writeBefore(recorder, machine, format::recordSize<Body>());
        recorder.mainRing().put(body);
        recorder.mainRing().publish();
    }

private:
    void put(Recorder& recorder, Machine& machine, size_t size) const;

    const statescope_origin* m_given;
    size_t m_callCount = 0;
    platform::Call m_calls[platform::kMaxCalls];
};

} // namespace statescope::hook
