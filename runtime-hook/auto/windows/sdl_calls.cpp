// The functions through which an SDL game shows a frame and tells the time.
#include "auto/frames.h"
#include "auto/system/modules.h"
#include "auto/time/game_clock.h"
#include "auto/windows/sdl.h"

using namespace statescope::preload;

namespace {

/// Of the window that was last drawn in software. An ID, since the window may be gone by the time it is
/// needed.
constinit std::atomic<uint32_t> g_surfaceWindow{0};

Screenshot readScreenSurface() {
    constexpr uint32_t kIsOpenGl = 2;
    if (sdlVersion() == Sdl::One) {
        auto* screen = static_cast<SurfaceStart*>(REAL(SDL_GetVideoSurface)());
        return readSdlSurface(screen && (screen->flags & kIsOpenGl) == 0 ? screen : nullptr);
    }
    void* window = g_surfaceWindow != 0 ? REAL(SDL_GetWindowFromID)(g_surfaceWindow) : nullptr;
    // Asking for the surface of a window that has a renderer would break that.
    return readSdlSurface(window && !REAL(SDL_GetRenderer)(window) ? REAL(SDL_GetWindowSurface)(window)
                                                                   : nullptr);
}

/// `success` is what the function returns when it has worked.
template <class Swap>
int present(const void* caller, const Camera& camera, int success, Swap swap) {
    if (!isGamesSdlCall(caller))
        return swap();
    g_surfaceWindow = 0;
    swapFrame(camera, [&] { success = swap(); });
    return success;
}

int64_t sdlNs(int64_t realSdlNs) {
    if (!isClockRepeatable())
        return realSdlNs - pausedNs();
    readGameClock(CLOCK_MONOTONIC);
    return repeatableNs();
}

bool hasGameTicks(const void* caller) {
    if (isGamesSdlCall(caller))
        startSdlGame();
    return hasGameTime(caller) && sdlVersion() != Sdl::Other;
}

/// The pause and SDL's clock are rounded apart, so their difference could go back by a millisecond.
uint64_t gameTicks(uint64_t realTicks) {
    static constinit std::atomic<int64_t> latest{0};
    const int64_t ticks = sdlNs(static_cast<int64_t>(realTicks) * kMillisecondNs) / kMillisecondNs;
    const int64_t before = latest.load(std::memory_order_relaxed);
    if (ticks < 0 || ticks == before - 1)
        return static_cast<uint64_t>(before);
    latest.store(ticks, std::memory_order_relaxed);
    return static_cast<uint64_t>(ticks);
}

} // namespace

Screenshot statescope::preload::readSoftwareScreen() {
    return sdlVersion() == Sdl::One || g_surfaceWindow != 0 ? readScreenSurface() : Screenshot();
}

void SDL_GL_SwapBuffers() {
    const Camera camera = [] {
        const SdlWindow window = mainSdlWindow();
        return readGl(REAL(SDL_GL_GetProcAddress), window.width, window.height);
    };
    present(CALLER, camera, 0, [] {
        REAL(SDL_GL_SwapBuffers)();
        return 0;
    });
}

int SDL_GL_SwapWindow(void* window) {
    const Camera camera = [window] {
        int width = 0;
        int height = 0;
        REAL(SDL_GL_GetDrawableSize)(window, &width, &height);
        return readGl(REAL(SDL_GL_GetProcAddress), width, height);
    };
    return present(CALLER, camera, 0, [window] { return REAL(SDL_GL_SwapWindow)(window); });
}

/// It is never left out at full speed, since it also empties SDL's queue of drawing commands.
int SDL_RenderPresent(void* renderer) {
    if (!isGamesSdlCall(CALLER))
        return REAL(SDL_RenderPresent)(renderer);
    g_surfaceWindow = 0;
    swapFrame([renderer] { return readSdlRenderer(renderer); },
              [renderer] {
                  REAL(SDL_RenderPresent)
                  (renderer);
              },
              Skipping::Never);
    return 0;
}

int SDL_Flip(void* surface) {
    return present(CALLER, readScreenSurface, 0, [surface] { return REAL(SDL_Flip)(surface); });
}

int SDL_UpdateWindowSurface(void* window) {
    const int result = REAL(SDL_UpdateWindowSurface)(window);
    if (result == 0 && isGamesSdlCall(CALLER)) {
        g_surfaceWindow = REAL(SDL_GetWindowID)(window);
        noteSoftwareUpdate();
    }
    return result;
}

int SDL_UpdateWindowSurfaceRects(void* window, const void* rects, int count) {
    const int result = REAL(SDL_UpdateWindowSurfaceRects)(window, rects, count);
    if (result == 0 && isGamesSdlCall(CALLER))
        g_surfaceWindow = REAL(SDL_GetWindowID)(window);
    return result;
}

uint64_t SDL_GetTicks() {
    const uint64_t ticks = REAL(SDL_GetTicks)();
    return hasGameTicks(CALLER) ? gameTicks(static_cast<uint32_t>(ticks)) : ticks;
}

uint64_t SDL_GetTicks64() {
    const uint64_t ticks = REAL(SDL_GetTicks64)();
    return hasGameTicks(CALLER) ? gameTicks(ticks) : ticks;
}

uint64_t SDL_GetPerformanceCounter() {
    const uint64_t count = REAL(SDL_GetPerformanceCounter)();
    if (!hasGameTicks(CALLER))
        return count;
    // It counts nanoseconds, or else microseconds. Games take 0 for "not read yet".
    const int64_t stepNs = kSecondNs / static_cast<int64_t>(REAL(SDL_GetPerformanceFrequency)());
    return static_cast<uint64_t>(
        (sdlNs(static_cast<int64_t>(count) * stepNs) + (isClockRepeatable() ? kSecondNs : 0)) / stepNs);
}

void SDL_Delay(uint32_t milliseconds) {
    if (hasGameTicks(CALLER) && isClockRepeatable() && milliseconds > 0)
        sleepRepeatably(milliseconds * kMillisecondNs);
    else
        REAL(SDL_Delay)(milliseconds);
}
