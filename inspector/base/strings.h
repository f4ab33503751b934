// Quotes, escapes, joins and counts text. Strings hold UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inspector {

/// Bad bytes become U+FFFD.
std::string validUtf8(std::string_view bytes);
/// Without the byte order marks at its start, which joining files leaves in the middle of a text.
std::string_view withoutBom(std::string_view text);
/// With its quotes. Every control character is escaped, so it is also safe for a terminal.
std::string jsonString(std::string_view text);
/// A plain word as it is, anything else as a JSON string: how names are typed in commands and conditions.
std::string quotedName(std::string_view name);
/// For a terminal or a single line: control characters become escapes such as `\n` and `\u001b`.
std::string printable(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// "10,380"
std::string formatCount(uint64_t count);
/// "1 visit", "1,204 visits"
std::string countOf(uint64_t count, std::string_view noun);

} // namespace inspector
