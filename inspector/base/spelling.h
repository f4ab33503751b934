// Finds the name that someone meant to type.
#pragma once

#include <map>
#include <optional>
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

/// Looks for the near misses of many names among many others.
class NearMisses {
public:
    explicit NearMisses(const std::vector<std::string>& candidates);

    /// The nearest candidate for which isNearMiss() holds. The work of all calls together is limited to a
    /// multiple of the names, so among thousands that look alike it may find none.
    std::optional<std::string> of(std::string_view name);

private:
    /// By their digits and their length.
    std::map<std::pair<std::string, size_t>, std::vector<std::string>> m_groups;
    size_t m_comparisonsLeft;
};

} // namespace inspector
