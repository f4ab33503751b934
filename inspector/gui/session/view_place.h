// Where the user was looking in a run, in terms that hold when it is read again with other shapes.
#pragma once

#include "gui/panels/view_model.h"

namespace inspector {

struct ViewPlace {
    std::string machine;
    /// By machine: the Instance::ordinal of one that was chosen.
    std::map<std::string, uint32_t> instances;
    /// Nothing while the cursor followed the newest moment.
    std::optional<When> moment;
    std::optional<TimeRange> range;
};

ViewPlace placeOf(const ViewModel& model);
/// The model must have the history of that run.
void returnTo(ViewModel& model, const ViewPlace& place);

} // namespace inspector
