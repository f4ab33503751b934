// The least and the greatest of any stretch of a watched value's samples, without reading them all.
#pragma once

#include "history/history.h"

#include <limits>

namespace inspector {

struct Extremes {
    /// Of the finite numbers.
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    bool hasPlusInfinity = false;
    bool hasMinusInfinity = false;
    bool hasNan = false;

    bool hasFinite() const { return low <= high; }
    bool hasNumber() const { return hasFinite() || hasPlusInfinity || hasMinusInfinity || hasNan; }
    void add(const WatchSeries::Sample& sample);
    void add(const Extremes& other);
};

class ValueExtremes {
public:
    /// Reads some more of the samples, which may only have grown since the last call. Returns whether it has
    /// read all.
    bool catchUp(const WatchSeries& series);
    /// Of the samples from `begin` up to `end`. It is fast once it has caught up.
    Extremes between(const WatchSeries& series, Index begin, Index end) const;

private:
    /// Each is of a fixed number of samples.
    std::vector<Extremes> m_blocks;
};

} // namespace inspector
