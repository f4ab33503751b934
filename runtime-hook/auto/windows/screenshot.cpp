#include "auto/windows/screenshot.h"

#include "auto/windows/sdl.h"

#include <cstdlib>
#include <string_view>

namespace statescope::preload {
namespace {

constexpr int kLongestSide = 16384;

Screenshot blank(int width, int height, int layout) {
    if (width <= 0 || height <= 0 || width > kLongestSide || height > kLongestSide)
        return {};
    return {std::vector<uint32_t>(static_cast<size_t>(width) * static_cast<size_t>(height)), width, height,
            layout};
}

enum GlName : unsigned {
    PackRowLength = 0x0D02,
    PackSkipRows = 0x0D03,
    PackSkipPixels = 0x0D04,
    PackAlignment = 0x0D05,
    UnsignedByte = 0x1401,
    Rgba = 0x1908,
    Version = 0x1F02,
    Extensions = 0x1F03,
    PixelPackBuffer = 0x88EB,
    PixelPackBufferBinding = 0x88ED,
    FramebufferBinding = 0x8CA6,
    ReadFramebuffer = 0x8CA8,
    ReadFramebufferBinding = 0x8CAA,
    Framebuffer = 0x8D40,
};

/// Only what the context has may be touched, or the game would find our error in glGetError().
class GlReader {
public:
    explicit GlReader(GlLookup lookUp) : m_lookUp(lookUp) {}

    void read(Screenshot& shot) {
        const std::string_view version = text(Version);
        const size_t digit = version.find_first_of("0123456789");
        if (digit == std::string_view::npos || digit + 2 >= version.size())
            return shot.pixels.clear();
        const bool isEs = version.starts_with("OpenGL ES");
        const int number = (version[digit] - '0') * 10 + (version[digit + 2] - '0');

        if (number >= 30)
            bindNone("glBindFramebuffer", ReadFramebuffer, ReadFramebufferBinding);
        else if (isEs ? number >= 20 : text(Extensions).find("_framebuffer_object") != std::string_view::npos)
            bindNone(isEs ? "glBindFramebuffer" : "glBindFramebufferEXT", Framebuffer, FramebufferBinding);
        if (number >= (isEs ? 30 : 21))
            bindNone("glBindBuffer", PixelPackBuffer, PixelPackBufferBinding);
        change("glPixelStorei", PackAlignment, PackAlignment, 4);
        for (const GlName name : {PackRowLength, PackSkipRows, PackSkipPixels}) {
            if (!isEs || number >= 30)
                change("glPixelStorei", name, name, 0);
        }
        function<void(int, int, int, int, unsigned, unsigned, void*)>("glReadPixels")(
            0, 0, shot.width, shot.height, Rgba, UnsignedByte, shot.pixels.data());
        for (const Change& made : m_changes)
            made.set(made.target, made.before);
    }

private:
    struct Change {
        void (*set)(unsigned target, int value);
        unsigned target;
        int before;
    };

    template <class Function>
    Function* function(const char* name) const {
        return reinterpret_cast<Function*>(m_lookUp(name));
    }

    std::string_view text(GlName name) const {
        const auto get = function<const char*(unsigned)>("glGetString");
        const char* found = get ? get(name) : nullptr;
        return found ? found : "";
    }

    void change(const char* setter, GlName target, GlName query, int value) {
        Change made{function<void(unsigned, int)>(setter), target, value};
        function<void(unsigned, int*)>("glGetIntegerv")(query, &made.before);
        if (!made.set || made.before == value)
            return;
        made.set(target, value);
        m_changes.push_back(made);
    }

    void bindNone(const char* binder, GlName target, GlName query) { change(binder, target, query, 0); }

    GlLookup m_lookUp;
    std::vector<Change> m_changes;
};

} // namespace

Screenshot readGl(GlLookup lookUp, int width, int height) {
    Screenshot shot = lookUp ? blank(width, height, STATESCOPE_RGBA | STATESCOPE_BOTTOM_UP) : Screenshot();
    if (!shot.pixels.empty())
        GlReader(lookUp).read(shot);
    return shot;
}

Screenshot readSdlRenderer(void* renderer) {
    constexpr uint32_t kArgb8888 = 0x16362004;
    int rect[4] = {};
    if (!REAL(SDL_GetRenderTarget)(renderer))
        REAL(SDL_GetRendererOutputSize)(renderer, &rect[2], &rect[3]);
    Screenshot shot = blank(rect[2], rect[3], STATESCOPE_BGRA);
    if (shot.pixels.empty() ||
        REAL(SDL_RenderReadPixels)(renderer, rect, kArgb8888, shot.pixels.data(), shot.width * 4) != 0)
        return {};
    return shot;
}

Screenshot readSdlSurface(void* surface) {
    const auto* from = static_cast<const SurfaceStart*>(surface);
    Screenshot shot = from ? blank(from->width, from->height, STATESCOPE_BGRA) : Screenshot();
    void* to = shot.pixels.empty()
                   ? nullptr
                   : REAL(SDL_CreateRGBSurfaceFrom)(shot.pixels.data(), shot.width, shot.height, 32,
                                                    shot.width * 4, 0xFF0000, 0xFF00, 0xFF, 0);
    const bool copied = to && REAL(SDL_UpperBlit)(surface, nullptr, to, nullptr) == 0;
    if (to)
        REAL(SDL_FreeSurface)(to);
    return copied ? shot : Screenshot();
}

} // namespace statescope::preload
