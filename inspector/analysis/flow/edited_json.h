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
    /// Offsets into the UTF-8 text: of its key if it has one and else of the value, of the value, and past
    /// it.
    size_t begin = 0;
    size_t valueBegin = 0;
    size_t end = 0;

    /// Null if there is none. Linear.
    const EditedJson* member(std::string_view name) const;
};

/// Accepts byte order marks, UTF-16, any line ends, comments and trailing commas. Refuses a repeated key,
/// which JSON would let overrule the first in silence. The error begins with its place.
Result<EditedJson> parseEditedJson(std::string_view bytes);
/// The same for UTF-8, whose comments may hold any bytes.
Result<EditedJson> parseEditedText(std::string_view original);
/// The offset of the first thing from `at` on that is neither white space nor a comment.
size_t skipBlanks(std::string_view text, size_t at);
/// The offset past the comment that begins at `at`, or `at` if none does.
size_t skipComment(std::string_view text, size_t at);

} // namespace inspector
