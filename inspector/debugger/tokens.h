// Splits what people type in conditions and debugger commands into words.
#pragma once

#include "base/result.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace inspector {

struct Word {
    std::string text;
    /// It was a JSON string, so it is a name whatever it spells.
    bool quoted = false;

    bool is(std::string_view keyword) const { return !quoted && text == keyword; }
    /// Nothing unless it is an unquoted whole number in the range.
    std::optional<int64_t> number(int64_t least, int64_t most) const;
};

/// `3` or `#3`; nothing for a label.
std::optional<int64_t> instanceNumberOf(const Word& word);

/// Words are JSON strings, the signs `-> < <= = == != >= >`, and runs of anything else between spaces.
Result<std::vector<Word>> splitWords(std::string_view text);
/// Whether a name can be typed without quotes: it is then one word, and safe for a terminal.
bool canBeUnquoted(std::string_view name);
/// Takes the JSON string that `text` begins with off it.
Result<std::string> takeJsonString(std::string_view& text);

} // namespace inspector
