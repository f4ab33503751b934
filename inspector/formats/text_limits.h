// How much is kept of the texts that reach a history without passing through the hook.
#pragma once

#include "base/cutting.h"

namespace inspector {

constexpr size_t kMaxLogLineSize = 4096;
/// Of a visit's detail, and of an input.
constexpr size_t kMaxShortTextSize = 1024;
/// Of a user's note, and of a failure's message.
constexpr size_t kMaxLongTextSize = 65'535;

} // namespace inspector
