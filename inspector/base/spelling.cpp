#include "base/spelling.h"

#include "base/strings.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace inspector {
namespace {

/// Case is no difference, and swapping two neighbours is one edit.
size_t editDistance(std::string_view a, std::string_view b) {
    constexpr size_t kLongest = 256;
    a = a.substr(0, kLongest);
    b = b.substr(0, kLongest);
    const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
    const auto same = [&](size_t i, size_t j) { return lower(a[i - 1]) == lower(b[j - 1]); };
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<size_t> above;
    for (size_t i = 1; i <= a.size(); ++i) {
        const std::vector<size_t> twoAbove = std::exchange(above, row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j - 1] + (same(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string nearestName(std::string_view name, const std::vector<std::string>& candidates) {
    std::string nearest;
    size_t least = SIZE_MAX;
    for (const std::string& candidate : candidates) {
        if (const size_t distance = editDistance(name, candidate); distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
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
