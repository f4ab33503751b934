// Finds our JSON in one line of a log, among a logger's prefix, suffix, quotes and colours.
#pragma once

#include "formats/json_line.h"

namespace inspector {

/// `text` is UTF-8. There is always one result, and more where the line is a list of our objects.
std::vector<JsonLine> readLogLine(std::string_view text);

/// Without a terminal's control sequences. JSON never holds a bare ESC, so they can go wherever they are.
std::string withoutColours(std::string_view text);

} // namespace inspector
