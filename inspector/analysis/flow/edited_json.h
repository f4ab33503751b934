// JSON as people edit it, with the place of every value kept for error messages.
#pragma once

#include "base/result.h"

#include <string_view>
#include <vector>

namespace inspector {

struct EditedJson {
    enum class Type : char { Null, Boolean, Number, String, Array, Object };
    Type type = Type::Null;
    /// "LINE:COLUMN: "
    std::string place;
    double number = 0;
    std::string text;
    std::vector<EditedJson> children;
    /// For a member of an object.
    std::string key;
    std::string keyPlace;
};

/// Accepts byte order marks, UTF-16, any line ends, comments and trailing commas. Refuses a repeated key,
/// which JSON would let overrule the first in silence. The error begins with its place.
Result<EditedJson> parseEditedJson(std::string_view bytes);

} // namespace inspector
