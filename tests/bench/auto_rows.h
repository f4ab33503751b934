// The row for a game that is watched through the preloaded library.
#pragma once

#include "rows.h"

namespace bench {

void measureAuto(Run& run);

} // namespace bench
