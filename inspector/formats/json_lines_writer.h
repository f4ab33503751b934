// Writes a history as JSON Lines, which read back to the same transitions.
#pragma once

#include "history/graph.h"

#include <functional>

namespace inspector {

/// Hands the text to `write` in pieces, and stops when that returns false. With `machine`, only that one's
/// lines are written; of the filter, only the time range counts.
void writeJsonLines(const History& history, const std::optional<std::string>& machine,
                    const GraphFilter& filter, const std::function<bool(std::string_view)>& write);

} // namespace inspector
