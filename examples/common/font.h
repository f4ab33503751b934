// A 5 by 6 pixel font of capitals, digits and punctuation.
#pragma once

namespace example {

constexpr int kGlyphWidth = 5;
constexpr int kGlyphHeight = 6;

/// Rows of '#' and '.', top first, each followed by one separator. Null for a space.
const char* glyph(char character);

} // namespace example
