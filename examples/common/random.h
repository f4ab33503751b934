// Random numbers that are the same for a seed on every platform, which std's distributions are not.
#pragma once

#include <cstdint>
#include <random>

namespace example {

class Random {
public:
    explicit Random(uint32_t seed) : m_engine(seed) {}

    /// Both ends included.
    int between(int low, int high) {
        return low + static_cast<int>(m_engine() % static_cast<uint32_t>(high - low + 1));
    }
    bool chance(int percent) { return between(0, 99) < percent; }

private:
    std::mt19937 m_engine;
};

} // namespace example
