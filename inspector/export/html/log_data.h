// What the web page's log is made from.
#pragma once

#include "history/history.h"

#include <nlohmann/json.hpp>

namespace inspector {

struct LogChoice {
    int64_t fromNs = 0;
    int64_t toNs = kMaxNs;
    /// Added to each time.
    int64_t offsetNs = 0;
    /// Whose top state each line names; kNone for none.
    Index machine = kNone;
    /// Past this much text, the oldest lines are left out. Notes never are.
    size_t mostBytes = 0;
};

/// An object with the `lines` in order, a flat list of time, frame, source, state, lines dropped before and
/// text for each; the `states` that they refer to; and a `remark` on what was left out.
nlohmann::ordered_json logData(const History& history, const LogChoice& choice);

} // namespace inspector
