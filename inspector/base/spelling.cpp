#include "base/spelling.h"

#include "base/strings.h"
#include "format/edit_distance.h"

#include <algorithm>

namespace inspector {
namespace {

using statescope::format::editDistance;

constexpr size_t kMostSlips = 2;
constexpr size_t kFreeComparisons = 10'000;
constexpr size_t kComparisonsPerName = 32;

std::string digitsOf(std::string_view text) {
    std::string digits(text);
    std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
    return digits;
}

} // namespace

std::string nearestName(std::string_view name, const std::vector<std::string>& candidates) {
    const auto distance = [name](const std::string& candidate) { return editDistance(name, candidate); };
    return candidates.empty() ? std::string() : *std::ranges::min_element(candidates, {}, distance);
}

bool isNearMiss(std::string_view name, std::string_view other) {
    const size_t slips = name.size() < 3 ? 0 : name.size() < 5 ? 1 : kMostSlips;
    return name != other && digitsOf(name) == digitsOf(other) && editDistance(name, other) <= slips;
}

std::string unknownName(std::string_view what, std::string_view name,
                        const std::vector<std::string>& candidates) {
    std::string message = "unknown " + std::string(what) + ' ' + jsonString(name);
    if (!candidates.empty())
        message += "; did you mean " + jsonString(nearestName(name, candidates)) + '?';
    return message;
}

NearMisses::NearMisses(const std::vector<std::string>& candidates)
    : m_comparisonsLeft(kFreeComparisons + kComparisonsPerName * candidates.size()) {
    for (const std::string& candidate : candidates)
        m_groups[{digitsOf(candidate), candidate.size()}].push_back(candidate);
}

std::optional<std::string> NearMisses::of(std::string_view name) {
    m_comparisonsLeft += kComparisonsPerName;
    const std::string digits = digitsOf(name);
    const auto end = m_groups.upper_bound({digits, name.size() + kMostSlips});
    std::vector<std::string> near;
    for (auto group = m_groups.lower_bound({digits, name.size() - std::min(name.size(), kMostSlips)});
         group != end; ++group) {
        const std::vector<std::string>& candidates = group->second;
        for (size_t i = 0; i < candidates.size() && m_comparisonsLeft > 0; ++i, --m_comparisonsLeft) {
            if (isNearMiss(name, candidates[i]))
                near.push_back(candidates[i]);
        }
    }
    return near.empty() ? std::nullopt : std::optional(nearestName(name, near));
}

} // namespace inspector
