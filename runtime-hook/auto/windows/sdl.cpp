#include "auto/windows/sdl.h"

#include "auto/system/files.h"
#include "auto/system/modules.h"

#include <dlfcn.h>

namespace statescope::preload {
namespace {

struct Library {
    Sdl version;
    Range extent;
};

constinit std::atomic<const Library*> g_library{nullptr};

const Library* findLibrary() {
    const auto poll = reinterpret_cast<uintptr_t>(REAL(SDL_PollEvent));
    for (const Module& module : loadedModules()) {
        if (!module.extent().holds(poll))
            continue;
        void* handle = dlopen(module.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        // One version may be a layer over the next, so only its own symbols count.
        const auto has = [&](const char* name) {
            return handle && module.extent().holds(reinterpret_cast<uintptr_t>(realDlsym()(handle, name)));
        };
        const Sdl version = has("SDL_Flip") ? Sdl::One : has("SDL_RenderCopy") ? Sdl::Two : Sdl::Other;
        dlerror();
        static const Library library{version, module.extent()};
        return &library;
    }
    return nullptr;
}

} // namespace

Sdl sdlVersion() {
    const Library* library = g_library.load(std::memory_order_acquire);
    if (!library)
        g_library.store(library = findLibrary(), std::memory_order_release);
    return library ? library->version : Sdl::None;
}

bool isGamesSdlCall(const void* caller) {
    if (Inside::now() || !isWanted())
        return false;
    const Sdl version = sdlVersion();
    return (version == Sdl::One || version == Sdl::Two) &&
           !g_library.load()->extent.holds(reinterpret_cast<uintptr_t>(caller));
}

SdlWindow mainSdlWindow() {
    // A game that changes its video mode may have made some before.
    constexpr uint32_t kMostWindows = 32;
    SdlWindow found;
    if (sdlVersion() == Sdl::One) {
        if (const auto* screen = static_cast<const SurfaceStart*>(REAL(SDL_GetVideoSurface)()))
            found = {0, screen->width, screen->height};
        return found;
    }
    for (uint32_t id = 1; id <= kMostWindows && found.id == 0; ++id) {
        void* window = REAL(SDL_GetWindowFromID)(id);
        if (!window)
            continue;
        found.id = id;
        if (void* renderer = REAL(SDL_GetRenderer)(window))
            REAL(SDL_RenderGetLogicalSize)(renderer, &found.width, &found.height);
        if (found.width == 0)
            REAL(SDL_GetWindowSize)(window, &found.width, &found.height);
    }
    return found;
}

} // namespace statescope::preload
