// The clocks as the game's own code sees them. They stand still while it is paused. In a replayable run they
// move only by what the game does, so that they read the same in every run.
#pragma once

#include "format/auto_records.h"

#include <ctime>

namespace statescope::preload {

constexpr int64_t kSecondNs = 1'000'000'000;
constexpr int64_t kMillisecondNs = 1'000'000;

inline int64_t nsOf(const timespec& time) {
    return time.tv_sec >= INT64_MAX / kSecondNs / 2 ? INT64_MAX / 2 : time.tv_sec * kSecondNs + time.tv_nsec;
}

inline timespec timespecOf(int64_t ns) {
    return {ns / kSecondNs, ns % kSecondNs};
}

// ---- The system's ----

int readRealClock(clockid_t clock, timespec* time);
int sleepReally(const timespec* span, timespec* left);
int64_t realNs(clockid_t clock = CLOCK_MONOTONIC);
void sleepRealNs(int64_t ns);

// ---- The game's ----

/// Whether this caller's clocks differ from the system's.
bool hasGameTime(const void* caller);
bool isGameClock(clockid_t clock);
/// For a clock that isGameClock(). A repeatable clock counts the reading, and moves on for a game that waits
/// by reading it again and again.
int64_t readGameClock(clockid_t clock);
/// Without counting.
int64_t peekGameClock(clockid_t clock);
/// For clocks of other libraries, which go by the monotonic one: how far the game's is behind them.
int64_t pausedNs();

/// These may be called again without effect.
void pauseGameClock();
void resumeGameClock();

// ---- In a replayable run ----

/// The calling thread becomes the one whose sleeping moves the clock.
void makeClockRepeatable(const format::Replayable& start);
bool isClockRepeatable();
/// Since the game started.
int64_t repeatableNs();
/// Whether to keep up with real time, or to run at full speed.
void setPaced(bool paced);
/// Lets at least a sixtieth of a second have passed in the frame. The calling thread moves the clock from now
/// on.
void endClockFrame();
void sleepRepeatably(int64_t ns);
/// A wait until that many repeatableNs() has timed out.
void reachRepeatably(int64_t ns);

} // namespace statescope::preload
