// The functions through which a game swaps and draws with GLX or EGL, and those through which it finds them.
// SFML, GLFW and raylib look them up as they run, so standing in by name alone would not reach those.
#include "auto/frames.h"
#include "auto/system/files.h"
#include "auto/system/lookup.h"
#include "auto/windows/x11.h"

#include <dlfcn.h>
#include <string_view>

STAND_IN void glXSwapBuffers(void* display, unsigned long drawable);
STAND_IN unsigned eglSwapBuffers(void* display, void* surface);
STAND_IN void* glXGetProcAddress(const char* name);
STAND_IN void* glXGetProcAddressARB(const char* name);
STAND_IN void* eglGetProcAddress(const char* name);
STAND_IN void glNewList(unsigned list, unsigned mode);
STAND_IN void glEndList();
STAND_IN void glClear(unsigned mask);
STAND_IN void glCallList(unsigned list);
STAND_IN void glDrawArrays(unsigned mode, int first, int count);
STAND_IN void glDrawElements(unsigned mode, int count, unsigned type, const void* indices);
STAND_IN void glDrawRangeElements(unsigned mode, unsigned first, unsigned last, int count, unsigned type,
                                  const void* indices);
STAND_IN void glDrawArraysInstanced(unsigned mode, int first, int count, int instances);
STAND_IN void glDrawElementsInstanced(unsigned mode, int count, unsigned type, const void* indices,
                                      int instances);
STAND_IN void glDrawElementsBaseVertex(unsigned mode, int count, unsigned type, const void* indices,
                                       int base);
extern "C" void glXQueryDrawable(void* display, unsigned long drawable, int attribute, unsigned* value);
extern "C" unsigned eglQuerySurface(void* display, void* surface, int attribute, int* value);

using namespace statescope::preload;

namespace {

/// X(name) for each function here that a game may look up.
// clang-format off
#define GL_STAND_INS(X) \
    X(glXSwapBuffers) X(eglSwapBuffers) X(glXGetProcAddress) X(glXGetProcAddressARB) X(eglGetProcAddress) \
    X(glNewList) X(glEndList) X(glClear) X(glCallList) X(glDrawArrays) X(glDrawElements) \
    X(glDrawRangeElements) X(glDrawArraysInstanced) X(glDrawElementsInstanced) X(glDrawElementsBaseVertex)
// clang-format on

#define DEFINE_REAL(name) constinit RealFunction real_##name(#name);
GL_STAND_INS(DEFINE_REAL)
#define REAL_GL(name) reinterpret_cast<decltype(&(name))>(real_##name.address())

/// What a game gets that has looked a function up and found `found`.
void* substitute(std::string_view wanted, void* found) {
    if (!found || isOurs(found) || !isWanted())
        return found;
#define SUBSTITUTE(name)                                                                                     \
    if (wanted == #name) {                                                                                   \
        real_##name.set(found);                                                                              \
        return reinterpret_cast<void*>(&(name));                                                             \
    }
    GL_STAND_INS(SUBSTITUTE)
    return substituteX11(wanted, found);
}

/// Whether this library has a function of that name, for a library that may not be loaded.
bool isOurName(const char* name) noexcept {
    const std::string_view text = name;
    return (text.starts_with("gl") || text.starts_with("egl") || text.starts_with("SDL_") ||
            text.starts_with("X")) &&
           isOurs(realDlsym()(RTLD_DEFAULT, name));
}

/// A game that probes for a library must not take our function for that library's.
__attribute__((noinline)) void* lookUpOurName(void* handle, const char* name) noexcept {
    void* found = realDlsym()(handle, name);
    if (isOurs(found) && !findRealFunction(name))
        found = realDlsym()(RTLD_NEXT, name);
    return substitute(name, found);
}

/// What is drawn into a display list is needed later.
constinit thread_local bool t_isMakingList = false;

bool draws() {
    return isDrawing() || t_isMakingList;
}

} // namespace

/// What the C library finds depends on who calls it, so other names must be passed on with a jump.
STAND_IN void* dlsym(void* handle, const char* name) noexcept {
    if (handle != RTLD_NEXT && isOurName(name))
        return lookUpOurName(handle, name);
    return realDlsym()(handle, name);
}

void* glXGetProcAddress(const char* name) {
    return substitute(name, REAL_GL(glXGetProcAddress)(name));
}

void* glXGetProcAddressARB(const char* name) {
    return substitute(name, REAL_GL(glXGetProcAddressARB)(name));
}

void* eglGetProcAddress(const char* name) {
    return substitute(name, REAL_GL(eglGetProcAddress)(name));
}

void glXSwapBuffers(void* display, unsigned long drawable) {
    constexpr int kWidth = 0x801D;
    constexpr int kHeight = 0x801E;
    const auto swap = [=] { REAL_GL(glXSwapBuffers)(display, drawable); };
    if (Inside::now() || !isWanted())
        return swap();
    const Camera camera = [=] {
        unsigned width = 0;
        unsigned height = 0;
        REAL(glXQueryDrawable)(display, drawable, kWidth, &width);
        REAL(glXQueryDrawable)(display, drawable, kHeight, &height);
        return readGl(REAL_GL(glXGetProcAddressARB), static_cast<int>(width), static_cast<int>(height));
    };
    swapFrame(camera, swap);
}

unsigned eglSwapBuffers(void* display, void* surface) {
    constexpr int kHeight = 0x3056;
    constexpr int kWidth = 0x3057;
    if (Inside::now() || !isWanted())
        return REAL_GL(eglSwapBuffers)(display, surface);
    const Camera camera = [=] {
        int width = 0;
        int height = 0;
        REAL(eglQuerySurface)(display, surface, kWidth, &width);
        REAL(eglQuerySurface)(display, surface, kHeight, &height);
        return readGl(REAL_GL(eglGetProcAddress), width, height);
    };
    unsigned succeeded = 1;
    swapFrame(camera, [&] { succeeded = REAL_GL(eglSwapBuffers)(display, surface); });
    return succeeded;
}

void glNewList(unsigned list, unsigned mode) {
    t_isMakingList = true;
    REAL_GL(glNewList)(list, mode);
}

void glEndList() {
    t_isMakingList = false;
    REAL_GL(glEndList)();
}

void glClear(unsigned mask) {
    if (draws())
        REAL_GL(glClear)(mask);
}

void glCallList(unsigned list) {
    if (draws())
        REAL_GL(glCallList)(list);
}

void glDrawArrays(unsigned mode, int first, int count) {
    if (draws())
        REAL_GL(glDrawArrays)(mode, first, count);
}

void glDrawElements(unsigned mode, int count, unsigned type, const void* indices) {
    if (draws())
        REAL_GL(glDrawElements)(mode, count, type, indices);
}

void glDrawRangeElements(unsigned mode, unsigned first, unsigned last, int count, unsigned type,
                         const void* indices) {
    if (draws())
        REAL_GL(glDrawRangeElements)(mode, first, last, count, type, indices);
}

void glDrawArraysInstanced(unsigned mode, int first, int count, int instances) {
    if (draws())
        REAL_GL(glDrawArraysInstanced)(mode, first, count, instances);
}

void glDrawElementsInstanced(unsigned mode, int count, unsigned type, const void* indices, int instances) {
    if (draws())
        REAL_GL(glDrawElementsInstanced)(mode, count, type, indices, instances);
}

void glDrawElementsBaseVertex(unsigned mode, int count, unsigned type, const void* indices, int base) {
    if (draws())
        REAL_GL(glDrawElementsBaseVertex)(mode, count, type, indices, base);
}
