// Whether a JSON object with a "stack" is ours: loggers, error reports and inventories use that key too.
#pragma once

#include "formats/json_line.h"

#include <nlohmann/json_fwd.hpp>

namespace inspector {

/// For an object that has no "type".
JsonLine::Look lookOf(const nlohmann::json& object);
/// The object has a key that means nothing to us. A list may be a misspelt stack, and does not count.
bool hasOtherKeys(const nlohmann::json& object);
/// What a logger that writes JSON was given to print, as text. Empty if the object holds no such thing.
std::string messageOf(const nlohmann::json& object);

} // namespace inspector
