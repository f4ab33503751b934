#include "auto/input/sdl_event.h"

#include "auto/windows/sdl.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <strings.h>

namespace statescope::preload {
namespace {

using Type = PlayerEvent::Type;

/// Where one of a PlayerEvent's values is in an SDL_Event. A negative size is a signed number, and 0 none.
struct Field {
    uint8_t offset = 0;
    int8_t size = 0;
};

struct Layout {
    Type type;
    uint32_t sdlType;
    Field values[5];
    /// Of the byte that says "pressed"; 0 if it is not set.
    uint8_t pressed = 0;
};

constexpr Layout kLayouts1[] = {
    {Type::KeyDown, 2, {{8, 4}, {4, 1}, {12, 4}, {}, {16, 2}}, 2},
    {Type::KeyUp, 3, {{8, 4}, {4, 1}, {12, 4}}},
    {Type::MouseMotion, 4, {{4, 2}, {6, 2}, {8, -2}, {10, -2}, {2, 1}}},
    {Type::MouseDown, 5, {{4, 2}, {6, 2}, {2, 1}}, 3},
    {Type::MouseUp, 6, {{4, 2}, {6, 2}, {2, 1}}},
    {Type::Quit, 12, {}},
};
constexpr Layout kLayouts2[] = {
    {Type::KeyDown, 0x300, {{20, 4}, {16, 4}, {24, 2}, {13, 1}}, 12},
    {Type::KeyUp, 0x301, {{20, 4}, {16, 4}, {24, 2}}},
    {Type::Text, 0x303, {}},
    {Type::MouseMotion, 0x400, {{20, 4}, {24, 4}, {28, 4}, {32, 4}, {16, 4}}},
    {Type::MouseDown, 0x401, {{20, 4}, {24, 4}, {16, 1}, {18, 1}}, 17},
    {Type::MouseUp, 0x402, {{20, 4}, {24, 4}, {16, 1}, {18, 1}}},
    {Type::Quit, 0x100, {}},
};

// Of SDL 2.
constexpr size_t kTicksOffset = 4;
constexpr size_t kWindowOffset = 8;
constexpr size_t kTextOffset = 12;
constexpr uint32_t kWindowEvent = 0x200;
constexpr uint32_t kJoystickButtonDown = 0x603;
constexpr uint32_t kJoystickAdded = 0x605;
constexpr uint32_t kPadButtonDown = 0x651;
// Of SDL 1.2.
constexpr uint32_t kOldJoystickButtonDown = 10;

constexpr int kAdd = 0;
constexpr int kGet = 2;

bool isOld() {
    return sdlVersion() == Sdl::One;
}

std::span<const Layout> layouts() {
    return isOld() ? std::span<const Layout>(kLayouts1) : kLayouts2;
}

/// Window, wheel, joystick, gamepad and finger events.
bool isPlainData(uint32_t type) {
    if (isOld())
        return type == 1 || (type >= 7 && type <= 11) || type == 16 || type == 17;
    return type == kWindowEvent || type == 0x403 || (type >= 0x600 && type < 0x703);
}

/// Where the fields of an event of the type Other begin, and how many bytes of them are kept.
std::pair<size_t, size_t> otherFields() {
    return isOld() ? std::pair<size_t, size_t>(0, 24) : std::pair(kWindowOffset, sizeof PlayerEvent::values);
}

int32_t read(const SdlEvent& event, Field field) {
    int32_t value = 0;
    std::memcpy(&value, event.bytes + field.offset, static_cast<size_t>(std::abs(field.size)));
    return field.size == -2 ? static_cast<int16_t>(value) : value;
}

void write(SdlEvent& event, Field field, int64_t value) {
    std::memcpy(event.bytes + field.offset, &value, static_cast<size_t>(std::abs(field.size)));
}

std::string keyLabel(int code) {
    std::string name = REAL(SDL_GetKeyName)(code);
    for (size_t i = 0; i < name.size(); ++i) {
        if ((i == 0 || name[i - 1] == ' ') && name[i] >= 'a' && name[i] <= 'z')
            name[i] = static_cast<char>(name[i] - 'a' + 'A');
    }
    return name;
}

} // namespace

size_t SdlEvent::size() {
    return isOld() ? 24 : sizeof bytes;
}

SdlEvent SdlEvent::from(const void* event) {
    SdlEvent copy;
    std::memcpy(copy.bytes, event, size());
    return copy;
}

void SdlEvent::copyTo(void* event) const {
    std::memcpy(event, bytes, size());
}

uint32_t SdlEvent::type() const {
    return isOld() ? bytes[0] : static_cast<uint32_t>(read(*this, {0, 4}));
}

bool SdlEvent::isAmong(uint32_t first, uint32_t last) const {
    return isOld() ? type() < 32 && (first >> type() & 1) != 0 : type() >= first && type() <= last;
}

std::optional<PlayerEvent> playerEventOf(const SdlEvent& event) {
    PlayerEvent found{};
    if (isPlainData(event.type())) {
        found.type = Type::Other;
        found.device = event.type();
        std::memcpy(found.values, event.bytes + otherFields().first, otherFields().second);
        return found;
    }
    const auto layout = std::ranges::find(layouts(), event.type(), &Layout::sdlType);
    if (layout == layouts().end())
        return std::nullopt;
    found.type = layout->type;
    if (!isOld() && found.type != Type::Quit)
        found.device = static_cast<uint32_t>(read(event, {kWindowOffset, 4}));
    for (size_t i = 0; i < std::size(layout->values); ++i)
        found.values[i] = read(event, layout->values[i]);
    if (const auto* text = reinterpret_cast<const char*>(event.bytes + kTextOffset); found.type == Type::Text)
        std::memcpy(found.values, text, strnlen(text, sizeof found.values - 1));
    return found;
}

/// A recording may come from anyone, so it cannot make an event that the game would take pointers from.
SdlEvent sdlEventOf(const PlayerEvent& event, uint32_t ticks) {
    SdlEvent made;
    const Field typeField{0, static_cast<int8_t>(isOld() ? 1 : 4)};
    const auto layout = std::ranges::find(layouts(), event.type, &Layout::type);
    if (event.type == Type::Other && isPlainData(event.device)) {
        std::memcpy(made.bytes + otherFields().first, event.values, otherFields().second);
        write(made, typeField, event.device);
    } else if (layout != layouts().end()) {
        write(made, typeField, layout->sdlType);
        if (!isOld())
            write(made, {kWindowOffset, 4}, event.device);
        for (size_t i = 0; i < std::size(layout->values); ++i)
            write(made, layout->values[i], event.values[i]);
        if (layout->pressed != 0)
            made.bytes[layout->pressed] = 1;
        if (event.type == Type::Text)
            std::memcpy(made.bytes + kTextOffset, event.values, sizeof event.values - 1);
    }
    if (!isOld())
        write(made, {kTicksOffset, 4}, ticks);
    return made;
}

std::string labelOf(const PlayerEvent& event) {
    constexpr const char* kClicks[] = {"", "Click", "Middle click", "Right click"};
    if (event.type == Type::KeyDown && event.values[3] == 0)
        return keyLabel(event.values[0]);
    if (event.type == Type::MouseDown && static_cast<size_t>(event.values[2]) < std::size(kClicks))
        return kClicks[event.values[2]];
    if (event.type != Type::Other)
        return {};
    const int button = isOld() ? event.values[0] >> 16 & 0xFF : event.values[1] & 0xFF;
    if (event.device == (isOld() ? kOldJoystickButtonDown : kJoystickButtonDown))
        return "Button " + std::to_string(button);
    const char* name =
        event.device == kPadButtonDown ? REAL(SDL_GameControllerGetStringForButton)(button) : nullptr;
    return name ? std::string("Pad ") + name : "";
}

size_t keyIndexOf(const PlayerEvent& key) {
    return static_cast<uint32_t>(key.values[isOld() ? 0 : 1]);
}

PlayerEvent keyNamed(const char* name) {
    constexpr int kOldKeys = 323;
    PlayerEvent key{.type = Type::KeyDown};
    if (!isOld()) {
        key.values[0] = REAL(SDL_GetKeyFromName)(name);
        key.values[1] = REAL(SDL_GetScancodeFromKey)(key.values[0]);
        return key;
    }
    for (int code = 1; code < kOldKeys && key.values[0] == 0; ++code) {
        if (strcasecmp(REAL(SDL_GetKeyName)(code), name) == 0)
            key.values[0] = code;
    }
    key.values[4] = key.values[0] < 128 ? key.values[0] : 0;
    return key;
}

void stageEvent(const PlayerEvent& event) {
    constexpr int kResized = 5;
    constexpr int kGamepad = 1;
    if (event.type != Type::Other || isOld())
        return;
    if (event.device == kWindowEvent && (event.values[1] & 0xFF) == kResized) {
        if (void* window = REAL(SDL_GetWindowFromID)(static_cast<uint32_t>(event.values[0])))
            REAL(SDL_SetWindowSize)(window, event.values[2], event.values[3]);
    }
    if (event.device == kJoystickAdded && event.values[0] == REAL(SDL_NumJoysticks)()) {
        if (const auto attach = REAL(SDL_JoystickAttachVirtual))
            attach(kGamepad, 6, 15, 1);
    }
}

std::vector<SdlEvent> takeSdlEvents() {
    std::vector<SdlEvent> events;
    for (SdlEvent event; REAL(SDL_PeepEvents)(event.bytes, 1, kGet, isOld() ? ~0U : 0, 0xFFFF) == 1;)
        events.push_back(event);
    return events;
}

void addToSdlQueue(SdlEvent event) {
    REAL(SDL_PeepEvents)(event.bytes, 1, kAdd, 0, 0);
}

} // namespace statescope::preload
