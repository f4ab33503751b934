#include "auto/input/replayable_input.h"

#include "auto/shared/orders.h"
#include "auto/system/files.h"
#include "auto/time/game_clock.h"
#include "auto/windows/sdl.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

namespace statescope::preload {
namespace {

using Type = PlayerEvent::Type;

/// As in SDL 2. A game that never takes its events must not fill the memory.
constexpr size_t kLongestQueue = 65535;

/// The game makes these again in a replay. Any other event that cannot be recorded, such as a touch, is kept
/// from it in both runs.
bool isGamesOwn(const SdlEvent& event) {
    return event.type() >= (sdlVersion() == Sdl::One ? 24U : 0x8000U);
}

uint32_t buttonBit(int button) {
    return button >= 1 && button <= 32 ? 1U << (button - 1) : 0;
}

} // namespace

ReplayableInput* ReplayableInput::open(int64_t lastScriptedFrame) {
    const int events = ::open(launcherPath(kEventsFile).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (flock(events, LOCK_EX | LOCK_NB) == 0)
        return new ReplayableInput(events, lastScriptedFrame);
    close(events);
    return nullptr;
}

ReplayableInput::ReplayableInput(int events, int64_t lastScriptedFrame)
    : m_eventsFile(events), m_scriptFile(::open(launcherPath(kScriptFile).c_str(), O_RDONLY | O_CLOEXEC)),
      m_lastScriptedFrame(lastScriptedFrame) {}

void ReplayableInput::beginFrame(int64_t frame) {
    const std::lock_guard lock(m_mutex);
    m_frame = frame;
    m_polls = 0;
}

void ReplayableInput::pump() {
    const Inside inside;
    REAL(SDL_PumpEvents)();
    const std::lock_guard lock(m_mutex);
    m_polls += m_polls < UINT16_MAX;
    if (!isScripted() && !std::exchange(m_hasHandedOver, true))
        releaseAll();
    for (const SdlEvent& real : takeSdlEvents()) {
        const std::optional<PlayerEvent> event = playerEventOf(real);
        if (event && (!isScripted() || event->type == Type::Quit))
            admit(*event);
        else if (!event && isGamesOwn(real))
            m_queue.push_back(real);
    }
    playScript();
}

int ReplayableInput::peep(void* events, int count, Action action, uint32_t first, uint32_t last) {
    const std::lock_guard lock(m_mutex);
    const auto place = [events](int index) { return static_cast<char*>(events) + index * SdlEvent::size(); };
    int done = 0;
    if (action == Action::Add) {
        for (; events && done < count && m_queue.size() < kLongestQueue; ++done)
            m_queue.push_back(SdlEvent::from(place(done)));
        return done;
    }
    for (auto event = m_queue.begin(); event != m_queue.end() && done < count;) {
        const bool isChosen = event->isAmong(first, last);
        if (isChosen && events)
            event->copyTo(place(done));
        done += isChosen;
        event = isChosen && action == Action::Get ? m_queue.erase(event) : event + 1;
    }
    return done;
}

int ReplayableInput::padAnswer(int function, void* pad, int index, int realAnswer) {
    const std::lock_guard lock(m_mutex);
    const auto device = static_cast<uint32_t>(std::ranges::find(m_pads, pad) - m_pads.begin());
    if (device == m_pads.size())
        m_pads.push_back(pad);
    const Inside inside;
    playScript();
    const int& answer = m_padAnswers[{device, function, index}];
    if (!isScripted() && answer != realAnswer)
        admit({.type = Type::PadState, .device = device, .values = {function, index, realAnswer}});
    return answer;
}

void ReplayableInput::playScript() {
    while (isScripted()) {
        if (m_script.size() - m_played < sizeof(PlayerEvent)) {
            m_script.erase(0, std::exchange(m_played, 0));
            readRest(m_scriptFile, m_script);
        }
        PlayerEvent next{};
        if (m_script.size() - m_played < sizeof next)
            return;
        std::memcpy(&next, m_script.data() + m_played, sizeof next);
        if (std::pair(next.frame, next.poll) > std::pair(m_frame.load(), m_polls))
            return;
        m_played += sizeof next;
        play(next);
    }
}

void ReplayableInput::play(const PlayerEvent& scripted) {
    if (scripted.type == Type::NamedKeyDown || scripted.type == Type::NamedKeyUp)
        return playKey(scripted);
    if (scripted.type == Type::TakePictures)
        return m_lastPictureFrame.store(m_frame + scripted.values[0]);
    if (scripted.type > Type::NamedKeyUp)
        return playPointer(scripted);
    stageEvent(scripted);
    admit(scripted);
}

void ReplayableInput::playKey(const PlayerEvent& named) {
    const auto* name = reinterpret_cast<const char*>(named.values);
    PlayerEvent key = keyNamed(std::string(name, strnlen(name, sizeof named.values)).c_str());
    key.type = named.type == Type::NamedKeyDown ? Type::KeyDown : Type::KeyUp;
    key.device = mainSdlWindow().id;
    const int code = key.values[0];
    if (code == 0)
        return;
    admit(key);
    if (key.type == Type::KeyDown && code >= ' ' && code <= '~' && sdlVersion() == Sdl::Two &&
        REAL(SDL_IsTextInputActive)() != 0)
        admit({.type = Type::Text, .device = key.device, .values = {code}});
}

void ReplayableInput::playPointer(const PlayerEvent& scripted) {
    constexpr int64_t kWhole = 1000;
    const SdlWindow window = mainSdlWindow();
    if (scripted.type == Type::PointAt) {
        const auto x = static_cast<int>(scripted.values[0] * int64_t{window.width} / kWhole);
        const auto y = static_cast<int>(scripted.values[1] * int64_t{window.height} / kWhole);
        admit({.type = Type::MouseMotion,
               .device = window.id,
               .values = {x, y, x - mouse.x, y - mouse.y, static_cast<int>(mouse.buttons)}});
    } else if (scripted.type <= Type::ButtonUp) {
        admit({.type = scripted.type == Type::ButtonDown ? Type::MouseDown : Type::MouseUp,
               .device = window.id,
               .values = {mouse.x, mouse.y, 1, 1}});
    }
}

/// The player who takes over is not holding what the script held.
void ReplayableInput::releaseAll() {
    for (auto [index, key] : std::map(m_keysDown)) {
        key.type = Type::KeyUp;
        key.values[2] = key.values[3] = 0;
        admit(key);
    }
    for (int button = 1; mouse.buttons != 0; ++button) {
        if ((mouse.buttons & buttonBit(button)) != 0)
            admit({.type = Type::MouseUp,
                   .device = mainSdlWindow().id,
                   .values = {mouse.x, mouse.y, button, 1}});
    }
}

void ReplayableInput::admit(PlayerEvent event) {
    event.frame = m_frame;
    event.poll = m_polls;
    // Before the game gets it, since it may be the one that crashes the game.
    if (!m_failed && write(m_eventsFile, &event, sizeof event) != sizeof event)
        m_failed = true;
    track(event);
    const SdlEvent made = sdlEventOf(event, static_cast<uint32_t>(repeatableNs() / kMillisecondNs));
    if (made.type() != 0 && m_queue.size() < kLongestQueue)
        m_queue.push_back(made);
}

void ReplayableInput::track(const PlayerEvent& event) {
    if (event.type == Type::KeyDown || event.type == Type::KeyUp) {
        const size_t index = keyIndexOf(event);
        if (index < std::size(keys))
            keys[index] = event.type == Type::KeyDown;
        if (event.type == Type::KeyDown)
            m_keysDown[index] = event;
        else
            m_keysDown.erase(index);
        modifiers = event.values[2];
    } else if (event.type == Type::MouseMotion) {
        mouse.movedX += event.values[2];
        mouse.movedY += event.values[3];
    } else if (event.type == Type::MouseDown) {
        mouse.buttons |= buttonBit(event.values[2]);
    } else if (event.type == Type::MouseUp) {
        mouse.buttons &= ~buttonBit(event.values[2]);
    } else if (event.type == Type::PadState) {
        m_padAnswers[{event.device, event.values[0], event.values[1]}] = event.values[2];
    }
    if (event.type >= Type::MouseMotion && event.type <= Type::MouseUp) {
        mouse.x = event.values[0];
        mouse.y = event.values[1];
    }
}

} // namespace statescope::preload
