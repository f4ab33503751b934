// The small picture that the SDL examples draw each frame on.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

struct SDL_Surface;

namespace example {

/// 0xRRGGBB.
using Colour = uint32_t;

constexpr int kWidth = 320;
constexpr int kHeight = 180;

struct Rect {
    int x, y, width, height;
};

class Canvas {
public:
    Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    /// False in frames that nobody will see: there is no need to draw them.
    bool wanted() const { return m_wanted; }
    void setWanted(bool wanted) { m_wanted = wanted; }
    /// Moves all that is drawn afterwards.
    void setOffset(int x, int y);

    void fill(Rect area, Colour colour);
    void clear(Colour colour) { fill({0, 0, kWidth, kHeight}, colour); }
    /// Lays a colour over an area, with an opacity from 0 to 1.
    void tint(Rect area, Colour colour, double opacity);
    void gradient(Rect area, Colour top, Colour bottom);
    void disc(int x, int y, int radius, Colour colour);
    /// A box with a border and clipped corners.
    void panel(Rect area, Colour inside, Colour border);
    /// `rows` are separated by spaces; a digit picks from `palette`, and '.' is clear.
    void sprite(int x, int y, std::string_view rows, std::initializer_list<Colour> palette, int scale = 1);
    void text(int x, int y, std::string_view words, Colour colour, int scale = 1);
    void centredText(int x, int y, std::string_view words, Colour colour, int scale = 1);
    static int textWidth(std::string_view words, int scale = 1);

    /// Four bytes a pixel, in the order blue, green, red, unused.
    SDL_Surface* surface() const { return m_surface; }

private:
    SDL_Surface* m_surface;
    SDL_Surface* m_veil;
    int m_offsetX = 0;
    int m_offsetY = 0;
    bool m_wanted = true;
};

} // namespace example
