// Where the preloaded library is.
#pragma once

#include "base/result.h"

#include <QString>

namespace inspector {

/// From where this program is, installed or in a build folder.
Result<QString> findPreloadedLibrary();

} // namespace inspector
