// The hook's lock. It is held for nanoseconds, and never while the game's own code runs.
#pragma once

#include "base/speed.h"
#include "platform/process.h"

#include <atomic>

namespace statescope::hook {

class SpinLock {
public:
    /// False if this thread holds it already, as when a signal handler interrupts the hook and calls it,
    /// or if its holder has been killed.
    bool lock() { return !STATESCOPE_RARELY(!tryLock()) || waitForLock(platform::threadId()); }

    bool tryLock() {
        platform::ThreadId holder = 0;
        const bool taken = m_holder.compare_exchange_strong(
            holder, platform::threadId(), std::memory_order_acquire, std::memory_order_relaxed);
        if (STATESCOPE_RARELY(m_watched) && taken)
            platform::tellLocked(this);
        return taken;
    }

    void unlock() {
        if (STATESCOPE_RARELY(m_watched))
            platform::tellUnlocking(this);
        m_holder.store(0, std::memory_order_release);
    }

    /// Before another thread knows of the lock.
    void showToRaceDetector() { m_watched = platform::hasRaceDetector(); }

private:
    /// Some microseconds: the streamer holds the lock that long when its caches are cold, and waiting for it
    /// should cost the game no system call.
    static constexpr unsigned kSpins = 30'000;

    STATESCOPE_OUT_OF_LINE bool waitForLock(platform::ThreadId self) {
        if (m_holder.load(std::memory_order_relaxed) == self)
            return false;
        for (unsigned tries = 0;; ++tries) {
            if (m_holder.load(std::memory_order_relaxed) == 0 && tryLock())
                return true;
            if (tries > kSpins + 20 && platform::otherThreadsAreGone())
                return false;
            // Yielding is not enough if the holder has a lower priority.
            if (tries > kSpins + 20)
                platform::sleepUs(50);
            else if (tries > kSpins)
                platform::yieldThread();
        }
    }

    std::atomic<platform::ThreadId> m_holder{0};
    bool m_watched = false;
};

/// Test it: if the lock could not be taken, the call is dropped.
class Locked {
public:
    explicit Locked(SpinLock& lock) : m_lock(lock), m_held(lock.lock()) {}
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;
    ~Locked() {
        if (m_held)
            m_lock.unlock();
    }

    explicit operator bool() const { return m_held; }

private:
    SpinLock& m_lock;
    bool m_held;
};

/// Lets go of a lock that is held, for as long as it lives.
class Unlocked {
public:
    explicit Unlocked(SpinLock& lock) : m_lock(lock) { lock.unlock(); }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() { m_lock.lock(); }

private:
    SpinLock& m_lock;
};

} // namespace statescope::hook
