#include "auto/input/paused_input.h"

#include "auto/windows/sdl.h"

#include <map>

namespace statescope::preload {
namespace {

using Type = PlayerEvent::Type;

/// In SDL's own array, to which games keep a pointer.
void setKeyDown(const SdlEvent& event, bool down) {
    int count = 0;
    uint8_t* keys =
        sdlVersion() == Sdl::One ? REAL(SDL_GetKeyState)(&count) : REAL(SDL_GetKeyboardState)(&count);
    if (const size_t index = keyIndexOf(playerEventOf(event).value_or(PlayerEvent{}));
        index < static_cast<size_t>(count))
        keys[index] = down;
}

} // namespace

bool PausedInput::gather() {
    constexpr uint32_t kVideo = 0x20;
    if (REAL(SDL_WasInit)(kVideo) == 0)
        return false;
    REAL(SDL_PumpEvents)();
    bool quits = false;
    for (const SdlEvent& event : takeSdlEvents()) {
        std::optional<PlayerEvent> next = playerEventOf(event);
        const std::optional<PlayerEvent> last =
            m_events.empty() ? std::nullopt : playerEventOf(m_events.back());
        quits = quits || (next && next->type == Type::Quit);
        // Or a long pause would overflow SDL's queue.
        if (next && last && next->type == Type::MouseMotion && last->type == Type::MouseMotion) {
            next->values[2] += last->values[2];
            next->values[3] += last->values[3];
            m_events.back() = sdlEventOf(*next, 0);
        } else if (!next || next->type != Type::KeyDown || next->values[3] == 0) {
            m_events.push_back(event);
        }
    }
    return quits;
}

void PausedInput::release() {
    constexpr size_t kStillDown = SIZE_MAX;
    // By key that went down: the event with which it last went up.
    std::map<size_t, size_t> taps;
    for (size_t i = 0; i < m_events.size(); ++i) {
        const PlayerEvent key = playerEventOf(m_events[i]).value_or(PlayerEvent{.type = Type::Other});
        if (key.type == Type::KeyDown)
            taps[keyIndexOf(key)] = kStillDown;
        else if (key.type == Type::KeyUp && taps.contains(keyIndexOf(key)))
            taps[keyIndexOf(key)] = i;
    }
    std::vector<bool> isLate(m_events.size());
    for (const auto& [key, up] : taps) {
        if (up == kStillDown)
            continue;
        isLate[up] = true;
        m_lateKeyUps.push_back(m_events[up]);
        setKeyDown(m_events[up], true);
    }
    for (size_t i = 0; i < m_events.size(); ++i) {
        if (!isLate[i])
            addToSdlQueue(m_events[i]);
    }
    m_events.clear();
}

void PausedInput::endFrame() {
    for (const SdlEvent& up : m_lateKeyUps) {
        setKeyDown(up, false);
        addToSdlQueue(up);
    }
    m_lateKeyUps.clear();
}

} // namespace statescope::preload
