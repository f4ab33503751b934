// Reads what the game has drawn.
#pragma once

#include <statescope/statescope.h>

#include <cstdint>
#include <functional>
#include <vector>

namespace statescope::preload {

struct Screenshot {
    /// Empty if none could be taken.
    std::vector<uint32_t> pixels;
    int width = 0;
    int height = 0;
    int layout = STATESCOPE_RGBA;
};

/// Takes one when asked, which is seldom.
using Camera = std::function<Screenshot()>;

using GlLookup = void* (*)(const char* name);

/// Of the current context's window, before the swap. It leaves the context's state as it was.
Screenshot readGl(GlLookup lookUp, int width, int height);
Screenshot readSdlRenderer(void* renderer);
/// It may be null.
Screenshot readSdlSurface(void* surface);

} // namespace statescope::preload
