#include "diagram/theme.h"

#include "history/state_names.h"

namespace inspector {
namespace {

/// Near-black text is legible on each.
constexpr uint32_t kOnDark[] = {0x9AA3B8, 0x5AA9F0, 0xF0B44C, 0x4CC38A, 0xB48CF2, 0x4CC9D9,
                                0xEE7B6E, 0xB5CC5C, 0xE98BC4, 0x8FB3A8, 0x8C98F5, 0xD2A07A};
constexpr uint32_t kOnLight[] = {0x8690A6, 0x3F92E4, 0xDE9A1F, 0x2FAA6F, 0x9F73E8, 0x22ABBE,
                                 0xE86555, 0x8FAA2E, 0xDD6BB0, 0x6A9C8D, 0x7885EE, 0xBB8355};

static_assert(std::size(kOnDark) == kStateHues && std::size(kOnLight) == kStateHues);

} // namespace

const Theme& Theme::light() {
    static const Theme theme{
        .isDark = false,
        .window = QColor(0xF4F5F8),
        .canvas = QColor(0xFFFFFF),
        .header = QColor(0xE9ECF1),
        .card = QColor(0xFCFCFE),
        .control = QColor(0xE1E5EC),
        .controlHover = QColor(0xD2D8E2),
        .border = QColor(0xD0D5DE),
        .selection = QColor(0xCFE0FA),
        .text = QColor(0x1B1F27),
        .mutedText = QColor(0x535C6C),
        .faintText = QColor(0x7A8394),
        .link = QColor(0x1A62C0),
        .textOnState = QColor(0x0B0D11),
        .edge = QColor(0x7A8394),
        .emphasis = QColor(0x101217),
        .good = QColor(0x17794A),
        .warning = QColor(0xA26400),
        .error = QColor(0xC4352B),
        .goodFill = QColor(0xCDEBD9),
        .warningFill = QColor(0xFAE3B0),
        .errorFill = QColor(0xF9D3CF),
        .primary = QColor(0x237A4E),
    };
    return theme;
}

const Theme& Theme::dark() {
    static const Theme theme{
        .isDark = true,
        .window = QColor(0x1C1F26),
        .canvas = QColor(0x16181E),
        .header = QColor(0x21252D),
        .card = QColor(0x262A33),
        .control = QColor(0x2B303A),
        .controlHover = QColor(0x3B404A),
        .border = QColor(0x101217),
        .selection = QColor(0x2F3B57),
        .text = QColor(0xE6E9EF),
        .mutedText = QColor(0xA3ABBA),
        .faintText = QColor(0x7C8597),
        .link = QColor(0x7DB7F5),
        .textOnState = QColor(0x101217),
        .edge = QColor(0x7C8597),
        .emphasis = QColor(0xFFFFFF),
        .good = QColor(0x4CC38A),
        .warning = QColor(0xF0B44C),
        .error = QColor(0xF4796B),
        .goodFill = QColor(0x35503F),
        .warningFill = QColor(0x6B5320),
        .errorFill = QColor(0x74302C),
        .primary = QColor(0x2F6F4F),
    };
    return theme;
}

QColor Theme::stateColour(uint32_t colour) const {
    const QColor hue = isDark ? kOnDark[colour % kStateHues] : kOnLight[colour % kStateHues];
    return mixed(hue, Qt::white, 0.17 * (colour / kStateHues % kStateShades));
}

QColor Theme::stateFill(uint32_t colour, bool topmost) const {
    return mixed(card, stateColour(colour), topmost ? 0.3 : 0.14);
}

QColor mixed(const QColor& from, const QColor& to, double amount) {
    const auto mix = [amount](int a, int b) { return qRound(a + (b - a) * amount); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue()),
            mix(from.alpha(), to.alpha())};
}

} // namespace inspector
