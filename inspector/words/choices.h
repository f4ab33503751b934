// Reads the name of an enum's value, as files and options give it.
#pragma once

#include "base/result.h"
#include "base/spelling.h"
#include "words/labels.h"

namespace inspector {

/// `names` are in the order of the values. The error calls the choice `what`, and names the nearest.
template <class Enum>
Result<Enum> parseChoice(std::string_view what, std::string_view given,
                         const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, given);
    if (found == names.end())
        return Error{unknownName(what, given, names)};
    return static_cast<Enum>(found - names.begin());
}

/// For an enum that has a nameOf(), up to its value `last`.
template <class Enum>
Result<Enum> parseChoice(std::string_view what, std::string_view given, Enum last) {
    std::vector<std::string> names;
    for (int value = 0; value <= static_cast<int>(last); ++value)
        names.emplace_back(nameOf(static_cast<Enum>(value)));
    return parseChoice<Enum>(what, given, names);
}

} // namespace inspector
