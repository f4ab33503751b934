// Draws shapes, sprites and text, all as filled rectangles.
#include "canvas.h"

#include "font.h"

#include <SDL.h>

#include <algorithm>
#include <cmath>

namespace example {
namespace {

SDL_Surface* makeSurface() {
    return SDL_CreateRGBSurfaceWithFormat(0, kWidth, kHeight, 32, SDL_PIXELFORMAT_RGB888);
}

Colour mix(Colour from, Colour to, int step, int steps) {
    Colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int first = static_cast<int>((from >> shift) & 0xFF);
        const int last = static_cast<int>((to >> shift) & 0xFF);
        mixed |= static_cast<Colour>(first + (last - first) * step / steps) << shift;
    }
    return mixed;
}

} // namespace

Canvas::Canvas() : m_surface(makeSurface()), m_veil(makeSurface()) {
    SDL_SetSurfaceBlendMode(m_veil, SDL_BLENDMODE_BLEND);
}

Canvas::~Canvas() {
    SDL_FreeSurface(m_veil);
    SDL_FreeSurface(m_surface);
}

void Canvas::setOffset(int x, int y) {
    m_offsetX = x;
    m_offsetY = y;
}

void Canvas::fill(Rect area, Colour colour) {
    const SDL_Rect moved{area.x + m_offsetX, area.y + m_offsetY, area.width, area.height};
    SDL_FillRect(m_surface, &moved, colour | 0xFF000000);
}

void Canvas::tint(Rect area, Colour colour, double opacity) {
    const SDL_Rect source{0, 0, area.width, area.height};
    SDL_Rect moved{area.x + m_offsetX, area.y + m_offsetY, area.width, area.height};
    SDL_FillRect(m_veil, &source, colour);
    SDL_SetSurfaceAlphaMod(m_veil, static_cast<Uint8>(std::clamp(opacity, 0.0, 1.0) * 255));
    SDL_BlitSurface(m_veil, &source, m_surface, &moved);
}

void Canvas::gradient(Rect area, Colour top, Colour bottom) {
    constexpr int kBand = 6;
    for (int y = 0; y < area.height; y += kBand)
        fill({area.x, area.y + y, area.width, std::min(kBand, area.height - y)},
             mix(top, bottom, y, area.height));
}

void Canvas::disc(int x, int y, int radius, Colour colour) {
    for (int row = -radius; row < radius; ++row) {
        const auto half =
            static_cast<int>(std::lround(std::sqrt(radius * radius - (row + 0.5) * (row + 0.5))));
        fill({x - half, y + row, 2 * half, 1}, colour);
    }
}

void Canvas::panel(Rect area, Colour inside, Colour border) {
    fill({area.x + 1, area.y, area.width - 2, area.height}, border);
    fill({area.x, area.y + 1, area.width, area.height - 2}, border);
    fill({area.x + 2, area.y + 2, area.width - 4, area.height - 4}, inside);
}

void Canvas::sprite(int x, int y, std::string_view rows, std::initializer_list<Colour> palette, int scale) {
    int column = 0;
    for (const char pixel : rows) {
        if (pixel == ' ') {
            column = 0;
            y += scale;
            continue;
        }
        if (pixel != '.')
            fill({x + column * scale, y, scale, scale}, palette.begin()[pixel == '#' ? 0 : pixel - '0']);
        ++column;
    }
}

void Canvas::text(int x, int y, std::string_view words, Colour colour, int scale) {
    for (const char character : words) {
        if (const char* rows = glyph(character))
            sprite(x, y, {rows, (kGlyphWidth + 1) * kGlyphHeight - 1}, {colour}, scale);
        x += (kGlyphWidth + 1) * scale;
    }
}

void Canvas::centredText(int x, int y, std::string_view words, Colour colour, int scale) {
    text(x - textWidth(words, scale) / 2, y, words, colour, scale);
}

int Canvas::textWidth(std::string_view words, int scale) {
    return (static_cast<int>(words.size()) * (kGlyphWidth + 1) - 1) * scale;
}

} // namespace example
