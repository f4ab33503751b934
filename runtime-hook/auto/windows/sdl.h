// SDL 1.2 and 2, which share names but not structs. Neither's headers are needed: this is the part of their
// binary interfaces that is used here.
#pragma once

#include "auto/system/lookup.h"

#include <cstdint>

// Those that we stand in for. Where the versions differ, the widest form is given.
STAND_IN void SDL_GL_SwapBuffers();
STAND_IN int SDL_GL_SwapWindow(void* window);
STAND_IN int SDL_RenderPresent(void* renderer);
STAND_IN int SDL_Flip(void* surface);
STAND_IN int SDL_UpdateWindowSurface(void* window);
STAND_IN int SDL_UpdateWindowSurfaceRects(void* window, const void* rects, int count);
STAND_IN uint64_t SDL_GetTicks();
STAND_IN uint64_t SDL_GetTicks64();
STAND_IN uint64_t SDL_GetPerformanceCounter();
STAND_IN void SDL_Delay(uint32_t milliseconds);
STAND_IN void SDL_PumpEvents();
STAND_IN int SDL_PollEvent(void* event);
STAND_IN int SDL_WaitEvent(void* event);
STAND_IN int SDL_WaitEventTimeout(void* event, int milliseconds);
/// SDL 1.2 has a mask of types as `first`, and no `last`.
STAND_IN int SDL_PeepEvents(void* events, int count, int action, uint32_t first, uint32_t last);
STAND_IN int SDL_PushEvent(void* event);
STAND_IN int SDL_HasEvent(uint32_t type);
STAND_IN int SDL_HasEvents(uint32_t first, uint32_t last);
STAND_IN void SDL_FlushEvent(uint32_t type);
STAND_IN void SDL_FlushEvents(uint32_t first, uint32_t last);
STAND_IN uint8_t* SDL_GetKeyState(int* count);
STAND_IN uint8_t* SDL_GetKeyboardState(int* count);
STAND_IN int SDL_GetModState();
STAND_IN uint32_t SDL_GetMouseState(int* x, int* y);
STAND_IN uint32_t SDL_GetRelativeMouseState(int* x, int* y);
STAND_IN uint8_t SDL_JoystickGetButton(void* pad, int index);
STAND_IN uint8_t SDL_JoystickGetHat(void* pad, int index);
STAND_IN int16_t SDL_JoystickGetAxis(void* pad, int index);
STAND_IN uint8_t SDL_GameControllerGetButton(void* pad, int index);
STAND_IN int16_t SDL_GameControllerGetAxis(void* pad, int index);

// Those that we only call, through REAL().
extern "C" {
uint32_t SDL_WasInit(uint32_t parts);
uint64_t SDL_GetPerformanceFrequency();
const char* SDL_GetKeyName(int key);
int SDL_GetKeyFromName(const char* name);
int SDL_GetScancodeFromKey(int key);
int SDL_IsTextInputActive();
const char* SDL_GameControllerGetStringForButton(int button);
int SDL_NumJoysticks();
int SDL_JoystickAttachVirtual(int type, int axes, int buttons, int hats);
void* SDL_GL_GetProcAddress(const char* name);
void SDL_GL_GetDrawableSize(void* window, int* width, int* height);
void* SDL_GetVideoSurface();
void* SDL_GetWindowSurface(void* window);
void* SDL_GetWindowFromID(uint32_t id);
uint32_t SDL_GetWindowID(void* window);
void SDL_GetWindowSize(void* window, int* width, int* height);
void SDL_SetWindowSize(void* window, int width, int height);
void* SDL_GetRenderer(void* window);
void* SDL_GetRenderTarget(void* renderer);
int SDL_GetRendererOutputSize(void* renderer, int* width, int* height);
void SDL_RenderGetLogicalSize(void* renderer, int* width, int* height);
int SDL_RenderReadPixels(void* renderer, const int* rect, uint32_t format, void* pixels, int pitch);
void* SDL_CreateRGBSurfaceFrom(void* pixels, int width, int height, int depth, int pitch, uint32_t red,
                               uint32_t green, uint32_t blue, uint32_t alpha);
int SDL_UpperBlit(void* from, const void* fromRect, void* to, void* toRect);
void SDL_FreeSurface(void* surface);
}

namespace statescope::preload {

/// Other is a later one, whose calls are only passed on.
enum class Sdl { None, One, Two, Other };

Sdl sdlVersion();
/// Whether a call is one to act on: the game's, to a version that is known, in a process that is watched.
bool isGamesSdlCall(const void* caller);

/// How an SDL_Surface begins.
struct SurfaceStart {
    uint32_t flags;
    void* format;
    int width;
    int height;
};

struct SdlWindow {
    /// 0 in SDL 1.2.
    uint32_t id = 0;
    /// In the units of its mouse events.
    int width = 0;
    int height = 0;
};

/// The game's first, or zeros.
SdlWindow mainSdlWindow();

} // namespace statescope::preload
