// What in a valid flow file may not do what its author meant, judging by some runs.
#pragma once

#include "analysis/flow/flow.h"

namespace inspector {

struct FlowHint {
    /// "LINE:COLUMN: ", or empty.
    std::string place;
    std::string text;
};
std::vector<FlowHint> flowHints(const std::vector<HistoryPtr>& histories, const Flow& flow);

} // namespace inspector
