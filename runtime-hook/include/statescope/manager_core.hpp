// What lets both managers survive their callbacks. Part of state_stack.hpp and state_machine.hpp.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "statescope.hpp"

namespace statescope::detail {

/// What a thread has to do with background loads.
struct LoadThread {
    /// The core whose job it is running, if any.
    const void* core;
    /// That job has called exit().
    bool exiting;
};
inline LoadThread& loadThread() {
    static thread_local LoadThread thread{};
    return thread;
}

inline namespace STATESCOPE_BUILD {

/// A manager's data. Each call into the manager holds it, because a callback may destroy the manager.
class ManagerCore {
public:
    explicit ManagerCore(const char* name) : machine(name) {}

    /// For a manager's destructor. On a load's thread it returns true, and keeps the core for ever: the
    /// game's own thread may be in the middle of a frame, and a job cannot wait for itself.
    static bool abandon(const std::shared_ptr<ManagerCore>& core) {
        if (!loadThread().exiting && loadThread().core != core.get())
            return false;
        static auto* const kept = new std::vector<std::shared_ptr<ManagerCore>>();
        kept->push_back(core);
        return true;
    }

    Machine machine;
    /// The manager is destroyed, or being so. No state may be called.
    bool closed = false;

protected:
    /// Callbacks that keep asking for each other would otherwise hang the game, or overflow its stack.
    static constexpr int kMaxChain = 1000;
    static constexpr int kMaxDepth = 12;

    struct Nested {
        explicit Nested(int& count) : depth(++count) {}
        Nested(const Nested&) = delete;
        ~Nested() { --depth; }
        int& depth;
    };

    /// Whether a further level of callbacks may begin.
    bool mayCall() const { return !closed && m_passes < kMaxDepth; }

    /// While it is above 0, changes wait.
    int m_passes = 0;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope::detail

#endif
