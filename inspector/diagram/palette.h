// The states' colours, shared by the window and every export.
#pragma once

#include <cstdint>

namespace inspector {

/// 0xRRGGBB for a State::colour, on a dark or a light background. Near-black text is legible on each.
uint32_t stateRgb(uint32_t colour, bool dark);

} // namespace inspector
