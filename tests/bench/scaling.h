// The rows that compare each command's cost for a game with that for one ten times as large.
#pragma once

#include "rows.h"

namespace bench {

void measureScaling(Run& run);

} // namespace bench
