// What the benchmark's programs share: clocks, percentiles, and the lines by which they report figures.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <vector>

namespace bench {

constexpr int64_t kSecondNs = 1'000'000'000;

/// The default clock is the same for every process.
inline int64_t nowNs(clockid_t clock = CLOCK_MONOTONIC) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * kSecondNs + time.tv_nsec;
}

inline void sleepUntil(int64_t ns) {
    const timespec time{ns / kSecondNs, ns % kSecondNs};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr);
}

/// `values` must not be empty.
inline double percentile(std::vector<double> values, size_t percent) {
    const auto at = values.begin() + std::min(values.size() * percent / 100, values.size() - 1);
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

/// Child::figure() reads it.
inline void report(const char* name, double value) {
    std::printf("%s %.6f\n", name, value);
    std::fflush(stdout);
}

} // namespace bench
