#include "auto/time/game_clock.h"

#include "auto/system/lookup.h"
#include "auto/system/modules.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace statescope::preload {
namespace {

constexpr int64_t kFrameNs = 16'666'667;
/// What the monotonic clocks read as a replayable run starts.
constexpr int64_t kRepeatableStartNs = 1000 * kSecondNs;
constexpr int kReadingsPerMillisecond = 200;

/// Set by a constructor: looking it up may allocate, and an allocator may read the clock as it starts.
constinit std::atomic<int (*)(clockid_t, timespec*)> g_readClock{nullptr};

__attribute__((constructor(101))) void findClock() {
    g_readClock = REAL(clock_gettime);
}

/// One word, so that a reader needs no lock. From 0 up: the length of all pauses. Below 0, while paused:
/// minus the monotonic time that the game sees.
constinit std::atomic<int64_t> g_pause{0};

struct Repeatable {
    std::atomic<bool> on{false};
    std::atomic<int64_t> nowNs{0};
    int64_t startUnixNs = 0;
    std::atomic<pthread_t> thread{};
    /// When another thread wants to wake, and the futex that it sleeps on.
    std::atomic<int64_t> wakeNs{INT64_MAX};
    std::atomic<uint32_t> wakings{0};

    // These belong to `thread`.
    int64_t frameStartNs = 0;
    int readings = 0;
    bool paced = true;
    /// The real time at which ours was 0, had it kept pace.
    int64_t realZeroNs = 0;
};
constinit Repeatable g_repeatable;

/// How far another thread has slept while the clock stood still. Only that thread sees the later time.
constinit thread_local int64_t t_sleptUntilNs = 0;

bool movesClock() {
    return pthread_equal(g_repeatable.thread.load(std::memory_order_relaxed), pthread_self()) != 0;
}

bool isDate(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
}

void advanceTo(int64_t ns) {
    // A short delay is made up for. After a longer one, as by loading, the game would race.
    constexpr int64_t kMostLagNs = 50 * kMillisecondNs;
    Repeatable& clock = g_repeatable;
    if (ns <= clock.nowNs)
        return;
    if (clock.paced) {
        const int64_t aheadNs = ns - (realNs() - clock.realZeroNs);
        if (aheadNs > 0)
            sleepRealNs(std::min(aheadNs, ns - clock.nowNs));
        if (aheadNs < -kMostLagNs || aheadNs > ns - clock.nowNs)
            clock.realZeroNs = realNs() - ns;
    }
    clock.nowNs = ns;
    if (ns >= clock.wakeNs) {
        clock.wakeNs = INT64_MAX;
        ++clock.wakings;
        syscall(SYS_futex, &clock.wakings, FUTEX_WAKE_PRIVATE, INT_MAX);
    }
}

/// If the clock stands still for as long as the sleep, its thread is probably waiting for this one.
void sleepBesideClock(int64_t ns) {
    Repeatable& clock = g_repeatable;
    const int64_t wakeNs = repeatableNs() + ns;
    const timespec patience = timespecOf(std::max(ns, 2 * kFrameNs));
    for (;;) {
        const uint32_t wakings = clock.wakings;
        for (int64_t known = clock.wakeNs;
             wakeNs < known && !clock.wakeNs.compare_exchange_weak(known, wakeNs);) {
        }
        const int64_t beforeNs = clock.nowNs;
        if (beforeNs >= wakeNs)
            return;
        const bool timedOut =
            syscall(SYS_futex, &clock.wakings, FUTEX_WAIT_PRIVATE, wakings, &patience) != 0 &&
            errno == ETIMEDOUT;
        if (timedOut && clock.nowNs == beforeNs && g_pause >= 0) {
            t_sleptUntilNs = wakeNs;
            return;
        }
    }
}

} // namespace

int readRealClock(clockid_t clock, timespec* time) {
    const auto read = g_readClock.load(std::memory_order_relaxed);
    return read ? read(clock, time) : static_cast<int>(syscall(SYS_clock_gettime, clock, time));
}

int sleepReally(const timespec* span, timespec* left) {
    return REAL(nanosleep)(span, left);
}

int64_t realNs(clockid_t clock) {
    timespec time{};
    readRealClock(clock, &time);
    return nsOf(time);
}

void sleepRealNs(int64_t ns) {
    const timespec span = timespecOf(ns);
    sleepReally(&span, nullptr);
}

bool hasGameTime(const void* caller) {
    return (g_pause.load(std::memory_order_relaxed) != 0 || isClockRepeatable()) && isGameCode(caller);
}

bool isGameClock(clockid_t clock) {
    return isDate(clock) || clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
           clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
}

int64_t readGameClock(clockid_t clock) {
    if (isClockRepeatable() && movesClock() && ++g_repeatable.readings % kReadingsPerMillisecond == 0)
        advanceTo(g_repeatable.nowNs + kMillisecondNs);
    return peekGameClock(clock);
}

int64_t peekGameClock(clockid_t clock) {
    if (isClockRepeatable())
        return repeatableNs() + (isDate(clock) ? g_repeatable.startUnixNs : kRepeatableStartNs);
    // In this order, a clock that stands still never seems to go back after the pause.
    const int64_t nowNs = realNs(clock);
    const int64_t pause = g_pause;
    return pause < 0 && clock == CLOCK_MONOTONIC ? -pause : nowNs - pausedNs();
}

int64_t pausedNs() {
    const int64_t pause = g_pause;
    return pause >= 0 ? pause : realNs() + pause;
}

void pauseGameClock() {
    updateGameCode();
    if (int64_t pause = g_pause; pause >= 0)
        g_pause.compare_exchange_strong(pause, pause - realNs());
}

void resumeGameClock() {
    if (int64_t pause = g_pause; pause < 0)
        g_pause.compare_exchange_strong(pause, realNs() + pause);
}

void makeClockRepeatable(const format::Replayable& start) {
    updateGameCode();
    g_repeatable.startUnixNs = start.unixNs;
    g_repeatable.thread = pthread_self();
    g_repeatable.realZeroNs = realNs();
    g_repeatable.on = true;
}

bool isClockRepeatable() {
    return g_repeatable.on.load(std::memory_order_relaxed);
}

int64_t repeatableNs() {
    return movesClock() ? g_repeatable.nowNs.load() : std::max(g_repeatable.nowNs.load(), t_sleptUntilNs);
}

void setPaced(bool paced) {
    g_repeatable.paced = paced;
}

void endClockFrame() {
    g_repeatable.thread = pthread_self();
    advanceTo(g_repeatable.frameStartNs + kFrameNs);
    g_repeatable.frameStartNs = g_repeatable.nowNs;
    g_repeatable.readings = 0;
}

void sleepRepeatably(int64_t ns) {
    const int error = errno;
    if (movesClock())
        advanceTo(g_repeatable.nowNs + ns);
    else
        sleepBesideClock(ns);
    errno = error;
}

void reachRepeatably(int64_t ns) {
    if (movesClock())
        advanceTo(ns);
}

} // namespace statescope::preload
