// Bars along another measure than time, such as frames.
#pragma once

#include "history/queries.h"

#include <functional>

namespace inspector {

/// Where a moment lies. Later moments should not lie earlier.
using Measure = std::function<int64_t(const When&)>;

/// As barsBetween(), with the range, the resolution and the bars' ends all in the measure's units.
std::vector<Bar> barsAlong(const History& history, Index instance, int64_t from, int64_t to,
                           int64_t resolution, const Measure& measure);

} // namespace inspector
