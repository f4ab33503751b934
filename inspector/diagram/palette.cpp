#include "diagram/palette.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace inspector {
namespace {

constexpr uint32_t kOnDark[] = {0x9AA3B8, 0x5AA9F0, 0xF0B44C, 0x4CC38A, 0xB48CF2, 0x4CC9D9,
                                0xEE7B6E, 0xB5CC5C, 0xE98BC4, 0x8FB3A8, 0x8C98F5, 0xD2A07A};
constexpr uint32_t kOnLight[] = {0x8690A6, 0x3F92E4, 0xDE9A1F, 0x2FAA6F, 0x9F73E8, 0x22ABBE,
                                 0xE86555, 0x8FAA2E, 0xDD6BB0, 0x6A9C8D, 0x7885EE, 0xBB8355};

uint32_t fromHsl(double turns, double saturation, double lightness) {
    const auto channel = [&](double offset) {
        const double k = std::fmod(offset + turns * 12, 12);
        const double swing = saturation * std::min(lightness, 1 - lightness);
        const double value = lightness - swing * std::clamp(std::min(k - 3, 9 - k), -1.0, 1.0);
        return static_cast<uint32_t>(std::lround(value * 255));
    };
    return channel(0) << 16 | channel(8) << 8 | channel(4);
}

} // namespace

uint32_t stateRgb(uint32_t colour, bool dark) {
    if (colour < std::size(kOnDark))
        return dark ? kOnDark[colour] : kOnLight[colour];
    // Steps of the golden angle keep any run of hues far apart.
    const double turns = std::fmod(colour * 0.381966, 1.0);
    // Blues look darker than greens of the same lightness.
    const double blueness = std::cos((turns - 0.68) * 6.283185);
    const double lightness = (dark ? 0.66 : 0.62) + 0.1 * blueness + (colour % 2 == 0 ? 0.04 : -0.02);
    return fromHsl(turns, 0.42 + 0.12 * (colour % 3), lightness);
}

} // namespace inspector
