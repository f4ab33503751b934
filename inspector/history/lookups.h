// Finds the notes, input and watched values of a moment.
#pragma once

#include "history/history.h"

#include <string_view>
#include <utility>

namespace inspector {

/// What a history's log and remarks are sorted by.
inline std::pair<Index, int64_t> orderOf(Moment moment) {
    return {moment.position, moment.timeNs};
}

/// The one at exactly that moment, or null.
const Remark* remarkAt(const History& history, Moment moment);
/// Into the log; kNone if there had been no input.
Index lastInputBy(const History& history, Moment moment);

/// Into Instance::watches, by a WatchView's state and name; kNone if there is none. Linear in the watches.
Index findSeries(const History& history, Index instance, Index state, std::string_view name);
/// How many of its samples had been taken by a moment.
Index samplesBy(const WatchSeries& series, Moment moment);

} // namespace inspector
