// The functions through which a game reads the time, sleeps, and waits until a time.
#include "auto/system/lookup.h"
#include "auto/system/modules.h"
#include "auto/time/game_clock.h"

#include <algorithm>
#include <cerrno>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <type_traits>
#include <unistd.h>

// The C++ libraries ask the C library from their own code, so the caller is known only here.
#define STEADY_NOW _ZNSt6chrono3_V212steady_clock3nowEv
#define SYSTEM_NOW _ZNSt6chrono3_V212system_clock3nowEv
#define LLVM_STEADY_NOW _ZNSt3__16chrono12steady_clock3nowEv
#define LLVM_SYSTEM_NOW _ZNSt3__16chrono12system_clock3nowEv

using namespace statescope::preload;

namespace {

int64_t nowFor(const void* caller, clockid_t clock) {
    return hasGameTime(caller) ? readGameClock(clock) : realNs(clock);
}

int readClockFor(const void* caller, clockid_t clock, timespec* time) {
    if (!hasGameTime(caller) || !isGameClock(clock))
        return readRealClock(clock, time);
    *time = timespecOf(readGameClock(clock));
    return 0;
}

/// False if the caller is to sleep as usual.
bool sleepFor(const void* caller, int64_t ns) {
    if (!isClockRepeatable() || !isGameCode(caller) || ns <= 0)
        return false;
    sleepRepeatably(ns);
    return true;
}

/// A time on the game's clock to wait until, and the same moment on the system's.
class Deadline {
public:
    Deadline(const void* caller, clockid_t clock, const timespec& given)
        : m_isGames(hasGameTime(caller) && isGameClock(clock)), m_real(given) {
        if (!m_isGames)
            return;
        const int64_t leftNs = std::max<int64_t>(nsOf(given) - peekGameClock(clock), 0);
        m_repeatableNs = repeatableNs() + leftNs;
        m_real = timespecOf(realNs(clock) + leftNs);
    }

    const timespec* real() const { return &m_real; }
    void tell(bool timedOut) const {
        const int error = errno;
        if (timedOut && m_isGames && isClockRepeatable())
            reachRepeatably(m_repeatableNs);
        errno = error;
    }

private:
    bool m_isGames;
    timespec m_real;
    int64_t m_repeatableNs = 0;
};

/// The variable has a clock of its own, which nothing tells. But a date is far above any uptime.
clockid_t clockOf(const timespec& deadline) {
    return nsOf(deadline) > peekGameClock(CLOCK_REALTIME) / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

/// What std::future waits with. It returns false if it has timed out.
using FutexWait = bool (*)(void* self, unsigned* word, unsigned value, bool hasTimeout, int64_t seconds,
                           int64_t nanoseconds);

bool waitForFuture(RealFunction& real, const Deadline& deadline, void* self, unsigned* word, unsigned value,
                   bool hasTimeout) {
    const bool woken = reinterpret_cast<FutexWait>(real.address())(
        self, word, value, hasTimeout, deadline.real()->tv_sec, deadline.real()->tv_nsec);
    deadline.tell(hasTimeout && !woken);
    return woken;
}

} // namespace

STAND_IN int clock_gettime(clockid_t clock, timespec* time) noexcept {
    return readClockFor(CALLER, clock, time);
}

STAND_IN int timespec_get(timespec* time, int base) noexcept {
    return base == TIME_UTC && readClockFor(CALLER, CLOCK_REALTIME, time) == 0 ? base : 0;
}

/// Under another name here, because the C library's header forbids a null `time`, which it takes all the
/// same.
STAND_IN int readTimeOfDay(timeval* time, void* zone) __asm__("gettimeofday");
int readTimeOfDay(timeval* time, void* zone) {
    if (!time || zone) {
        timeval unused{};
        REAL(gettimeofday)(&unused, zone);
    }
    if (const timespec now = timespecOf(nowFor(CALLER, CLOCK_REALTIME)); time)
        *time = {now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

STAND_IN time_t time(time_t* copy) noexcept {
    const time_t now = nowFor(CALLER, CLOCK_REALTIME_COARSE) / kSecondNs;
    return copy ? *copy = now : now;
}

STAND_IN clock_t clock() noexcept {
    if (!isClockRepeatable() || !isGameCode(CALLER))
        return REAL(clock)();
    readGameClock(CLOCK_MONOTONIC);
    return repeatableNs() / (kSecondNs / CLOCKS_PER_SEC);
}

STAND_IN int64_t STEADY_NOW() {
    return nowFor(CALLER, CLOCK_MONOTONIC);
}

STAND_IN int64_t SYSTEM_NOW() {
    return nowFor(CALLER, CLOCK_REALTIME);
}

STAND_IN int64_t LLVM_STEADY_NOW() {
    return nowFor(CALLER, CLOCK_MONOTONIC);
}

STAND_IN int64_t LLVM_SYSTEM_NOW() {
    return nowFor(CALLER, CLOCK_REALTIME) / 1000;
}

STAND_IN int nanosleep(const timespec* span, timespec* left) {
    return span && sleepFor(CALLER, nsOf(*span)) ? 0 : sleepReally(span, left);
}

STAND_IN int usleep(useconds_t microseconds) {
    return sleepFor(CALLER, microseconds * int64_t{1000}) ? 0 : REAL(usleep)(microseconds);
}

STAND_IN unsigned sleep(unsigned seconds) {
    return sleepFor(CALLER, seconds * kSecondNs) ? 0 : REAL(sleep)(seconds);
}

STAND_IN int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
    if (!time || !hasGameTime(CALLER) || !isGameClock(clock))
        return REAL(clock_nanosleep)(clock, flags, time, left);
    const bool isDeadline = (flags & TIMER_ABSTIME) != 0;
    if (sleepFor(CALLER, nsOf(*time) - (isDeadline ? peekGameClock(clock) : 0)))
        return 0;
    return REAL(clock_nanosleep)(clock, flags, isDeadline ? Deadline(CALLER, clock, *time).real() : time,
                                 left);
}

STAND_IN int pthread_cond_timedwait(pthread_cond_t* variable, pthread_mutex_t* mutex, const timespec* time) {
    const Deadline deadline(CALLER, clockOf(*time), *time);
    const int error = REAL(pthread_cond_timedwait)(variable, mutex, deadline.real());
    deadline.tell(error == ETIMEDOUT);
    return error;
}

STAND_IN int pthread_cond_clockwait(pthread_cond_t* variable, pthread_mutex_t* mutex, clockid_t clock,
                                    const timespec* time) {
    const Deadline deadline(CALLER, clock, *time);
    const int error = REAL(pthread_cond_clockwait)(variable, mutex, clock, deadline.real());
    deadline.tell(error == ETIMEDOUT);
    return error;
}

STAND_IN int sem_timedwait(sem_t* semaphore, const timespec* time) {
    const Deadline deadline(CALLER, CLOCK_REALTIME, *time);
    const int result = REAL(sem_timedwait)(semaphore, deadline.real());
    deadline.tell(result != 0 && errno == ETIMEDOUT);
    return result;
}

STAND_IN int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* time) {
    const Deadline deadline(CALLER, clock, *time);
    const int result = REAL(sem_clockwait)(semaphore, clock, deadline.real());
    deadline.tell(result != 0 && errno == ETIMEDOUT);
    return result;
}

#define TIMED_LOCK(byDate, byClock, Lock)                                                                    \
    STAND_IN int byDate(std::add_pointer_t<Lock> lock, const timespec* time) noexcept {                      \
        return REAL(byDate)(lock, Deadline(CALLER, CLOCK_REALTIME, *time).real());                           \
    }                                                                                                        \
    STAND_IN int byClock(std::add_pointer_t<Lock> lock, clockid_t clock, const timespec* time) noexcept {    \
        return REAL(byClock)(lock, clock, Deadline(CALLER, clock, *time).real());                            \
    }

TIMED_LOCK(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t)
TIMED_LOCK(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t)
TIMED_LOCK(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t)

#define FUTURE_WAIT(function, clock, symbol)                                                                 \
    STAND_IN bool function(void*, unsigned*, unsigned, bool, int64_t, int64_t) __asm__(symbol);              \
    bool function(void* self, unsigned* word, unsigned value, bool timed, int64_t seconds, int64_t ns) {     \
        static constinit RealFunction real(symbol);                                                          \
        return waitForFuture(real, Deadline(CALLER, clock, {seconds, ns}), self, word, value, timed);        \
    }

FUTURE_WAIT(
    waitForFutureByDate, CLOCK_REALTIME,
    "_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEE"
    "NS2_IlS3_ILl1ELl1000000000EEEE")
FUTURE_WAIT(
    waitForFutureSteadily, CLOCK_MONOTONIC,
    "_ZNSt28__atomic_futex_unsigned_base26_M_futex_wait_until_steadyEPjjbNSt6chrono8durationIlSt5ratioILl1E"
    "Ll1EEEENS2_IlS3_ILl1ELl1000000000EEEE")
