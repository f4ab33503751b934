// How alike two names are spelt. The hook and the inspector both use it to suggest the name that was meant.
#pragma once

#include "base/text.h"

#include <cstdint>

namespace statescope::format {

/// Ignores the case of ASCII letters, and all but the beginning of a long name. Swapping two neighbours is
/// one edit.
inline size_t editDistance(std::string_view from, std::string_view to) {
    constexpr size_t kMaxCompared = 256;
    from = base::firstBytes(from, kMaxCompared);
    to = base::firstBytes(to, kMaxCompared);
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    const auto same = [&](size_t i, size_t j) { return lower(from[i - 1]) == lower(to[j - 1]); };
    const auto least = [](int a, int b) { return a < b ? a : b; };
    // Row i of the table is rows[i % 3].
    uint16_t rows[3][kMaxCompared + 1] = {};
    for (size_t j = 0; j <= to.size(); ++j)
        rows[0][j] = static_cast<uint16_t>(j);
    for (size_t i = 1; i <= from.size(); ++i) {
        uint16_t* const row = rows[i % 3];
        const uint16_t* const above = rows[(i + 2) % 3];
        const uint16_t* const twoAbove = rows[(i + 1) % 3];
        row[0] = static_cast<uint16_t>(i);
        for (size_t j = 1; j <= to.size(); ++j) {
            int edits = least(above[j - 1] + (same(i, j) ? 0 : 1), least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                edits = least(edits, twoAbove[j - 2] + 1);
            row[j] = static_cast<uint16_t>(edits);
        }
    }
    return rows[from.size() % 3][to.size()];
}

} // namespace statescope::format
