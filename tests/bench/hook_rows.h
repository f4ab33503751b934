// The rows that compare the hook with release 0.1.0, and with itself at ten times the size.
#pragma once

#include "rows.h"

namespace bench {

void measurePacedFrame(Run& run);
void measureBurst(Run& run);
void measureHookSizes(Run& run);

} // namespace bench
