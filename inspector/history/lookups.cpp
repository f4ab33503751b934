#include "history/lookups.h"

#include "history/queries.h"

#include <algorithm>

namespace inspector {

const Remark* remarkAt(const History& history, Moment moment) {
    const auto found = std::ranges::partition_point(
        history.remarks, [&](const Remark& remark) { return orderOf(remark.at) < orderOf(moment); });
    return found != history.remarks.end() && Moment(found->at) == moment ? &*found : nullptr;
}

Index lastInputBy(const History& history, Moment moment) {
    const Index count =
        history.inputs().countWhile([&](Index line) { return happenedBy(history.logLine(line).at, moment); });
    return count == 0 ? kNone : history.inputs()[count - 1];
}

Index findSeries(const History& history, Index instance, Index state, std::string_view name) {
    const SharedVector<WatchSeries>& watches = history.instance(instance).watches;
    for (Index series = 0; series < watches.size(); ++series) {
        if (watches[series].name == name && areNamesakes(history, watches[series].state, state))
            return series;
    }
    return kNone;
}

Index samplesBy(const WatchSeries& series, Moment moment) {
    return series.samples.countWhile(
        [&](const WatchSeries::Sample& sample) { return happenedBy(sample.at, moment); });
}

} // namespace inspector
