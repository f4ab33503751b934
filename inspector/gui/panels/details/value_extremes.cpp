#include "gui/panels/details/value_extremes.h"

#include <cmath>

namespace inspector {

constexpr Index kBlock = 128;
constexpr int kMostBlocksAtOnce = 1000;

void Extremes::add(const WatchSeries::Sample& sample) {
    if (!sample.number)
        return;
    const double number = *sample.number;
    if (std::isnan(number)) {
        hasNan = true;
    } else if (std::isinf(number)) {
        (number > 0 ? hasPlusInfinity : hasMinusInfinity) = true;
    } else {
        low = std::min(low, number);
        high = std::max(high, number);
    }
}

void Extremes::add(const Extremes& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    hasPlusInfinity |= other.hasPlusInfinity;
    hasMinusInfinity |= other.hasMinusInfinity;
    hasNan |= other.hasNan;
}

bool ValueExtremes::catchUp(const WatchSeries& series) {
    const Index whole = series.samples.size() / kBlock;
    for (int read = 0; m_blocks.size() < whole && read < kMostBlocksAtOnce; ++read) {
        const auto begin = static_cast<Index>(m_blocks.size() * kBlock);
        m_blocks.push_back(between(series, begin, begin + kBlock));
    }
    return m_blocks.size() >= whole;
}

Extremes ValueExtremes::between(const WatchSeries& series, Index begin, Index end) const {
    Extremes found;
    while (begin < end) {
        if (begin % kBlock == 0 && end - begin >= kBlock && begin / kBlock < m_blocks.size()) {
            found.add(m_blocks[begin / kBlock]);
            begin += kBlock;
        } else {
            found.add(series.samples[begin++]);
        }
    }
    return found;
}

} // namespace inspector
