#include "base/spelling.h"

#include "base/strings.h"
#include "format/edit_distance.h"

#include <algorithm>

namespace inspector {

using statescope::format::editDistance;

std::string nearestName(std::string_view name, const std::vector<std::string>& candidates) {
    const auto distance = [name](const std::string& candidate) { return editDistance(name, candidate); };
    return candidates.empty() ? std::string() : *std::ranges::min_element(candidates, {}, distance);
}

bool isNearMiss(std::string_view name, std::string_view other) {
    const auto digitsOf = [](std::string_view text) {
        std::string digits(text);
        std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
        return digits;
    };
    const size_t slips = name.size() < 3 ? 0 : name.size() < 5 ? 1 : 2;
    return name != other && digitsOf(name) == digitsOf(other) && editDistance(name, other) <= slips;
}

std::string unknownName(std::string_view what, std::string_view name,
                        const std::vector<std::string>& candidates) {
    std::string message = "unknown " + std::string(what) + ' ' + jsonString(name);
    if (!candidates.empty())
        message += "; did you mean " + jsonString(nearestName(name, candidates)) + '?';
    return message;
}

} // namespace inspector
