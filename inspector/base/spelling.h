// Finds the name that someone meant to type.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace inspector {

/// The candidate that is spelt most like `name`; empty if there are none.
std::string nearestName(std::string_view name, const std::vector<std::string>& candidates);
/// Whether one name could be a misspelling of the other. Names that differ in a digit are not.
bool isNearMiss(std::string_view name, std::string_view other);
/// `unknown state "Pasue"; did you mean "Pause"?`, with `what` being "state".
std::string unknownName(std::string_view what, std::string_view name,
                        const std::vector<std::string>& candidates);

} // namespace inspector
