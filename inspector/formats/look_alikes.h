// Notices names in text that a reader would take for one, though they count as two.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace inspector {

class LookAlikes {
public:
    /// For a name that is new. `machine` is that of a state, and nothing for a machine's own name. Appends a
    /// note if it differs from an earlier one only in outer spaces or in how its accents are composed.
    void add(const std::string& name, const std::optional<std::string>& machine, uint64_t line,
             std::string& records);

private:
    /// The first spelling, by machine and plainest form.
    std::map<std::pair<std::optional<std::string>, std::string>, std::string> m_spellings;
    uint64_t m_notes = 0;
};

} // namespace inspector
