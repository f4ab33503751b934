// The candidates that the user has chosen or dropped, by build. The window and the command line share them.
#pragma once

#include "format/auto_records.h"

#include <map>
#include <string>

namespace inspector {

/// By the candidate's key.
std::map<std::string, statescope::format::Verdict> rememberedChoices(const std::string& build);
/// Returns false if it cannot be stored.
bool rememberChoice(const std::string& build, const std::string& key, statescope::format::Verdict verdict);

} // namespace inspector
