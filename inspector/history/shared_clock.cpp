#include "history/shared_clock.h"

#include <span>

namespace inspector {

std::vector<RunPlace> placeRuns(const std::vector<HistoryPtr>& runs) {
    const auto startOf = [&](size_t run) { return runs[run]->game.startedUnixNs; };
    std::vector<RunPlace> places;
    std::vector<size_t> dated;
    for (size_t run = 0; run < runs.size(); ++run) {
        places.push_back({run, 0});
        if (runs[run]->clock == Clock::Time && startOf(run) > 0)
            dated.push_back(run);
    }
    std::ranges::stable_sort(dated, {}, startOf);
    // Two recordings of one process are not two processes.
    const auto processOf = [&](size_t run) { return std::pair(startOf(run), runs[run]->game.pid); };
    for (size_t first = 0, end = 0; first < dated.size(); first = end) {
        const int64_t originNs = startOf(dated[first]);
        int64_t reachNs = runs[dated[first]]->now.timeNs;
        bool isOneProcess = true;
        for (end = first + 1; end < dated.size() && startOf(dated[end]) - originNs <= reachNs; ++end) {
            reachNs =
                std::clamp(startOf(dated[end]) - originNs + runs[dated[end]]->now.timeNs, reachNs, kMaxNs);
            isOneProcess = isOneProcess && processOf(dated[end]) == processOf(dated[first]);
        }
        if (isOneProcess)
            continue;
        const std::span together(dated.data() + first, end - first);
        const size_t group = std::ranges::min(together);
        for (const size_t run : together)
            places[run] = {group, startOf(run) - originNs};
    }
    return places;
}

} // namespace inspector
