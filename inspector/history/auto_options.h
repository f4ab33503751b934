// What the user says about where a game's states are.
#pragma once

#include <string>
#include <vector>

namespace inspector {

struct AutoOptions {
    /// Classes from which states derive, whatever their names.
    std::vector<std::string> bases;
    /// Expressions for variables that hold states.
    std::vector<std::string> watches;

    bool operator==(const AutoOptions&) const = default;
};

} // namespace inspector
