// Writes a history as JSON Lines, which read back to the same transitions.
#pragma once

#include "history/graph.h"

#include <functional>

namespace inspector {

/// Hands `write` the text in pieces, with how much is done from 0 to 1, and stops when that returns false.
/// The runs follow each other, or are merged by time if they share a clock, with their instances numbered on
/// so that they stay apart. With `machine`, only that one's lines are written; of the filter, only the time
/// range counts.
void writeJsonLines(const std::vector<HistoryPtr>& runs, const std::optional<std::string>& machine,
                    const GraphFilter& filter, const std::function<bool(std::string_view, double)>& write);

} // namespace inspector
