// The functions through which an SDL game gets its input.
#include "auto/frames.h"
#include "auto/input/replayable_input.h"
#include "auto/time/game_clock.h"
#include "auto/windows/sdl.h"

#include <algorithm>
#include <climits>
#include <utility>

using namespace statescope::preload;

namespace {

using Action = ReplayableInput::Action;

/// Null unless the run is replayable and the call is the game's.
ReplayableInput* replayableFor(const void* caller) {
    return isGamesSdlCall(caller) ? startSdlGame() : nullptr;
}

void report(const void* event) {
    if (const std::optional<PlayerEvent> given = playerEventOf(SdlEvent::from(event))) {
        if (const std::string label = labelOf(*given); !label.empty())
            noteInput(label);
    }
}

/// The last poll gave an event, so the game is still in its loop over them.
constinit std::atomic<bool> g_isPolling{false};

int poll(void* event) {
    ReplayableInput* replayable = startSdlGame();
    const bool beginsLoop = !g_isPolling;
    if (beginsLoop)
        beginPolling();
    int found = 0;
    if (replayable) {
        if (beginsLoop)
            replayable->pump();
        found = replayable->peep(event, 1, event ? Action::Get : Action::Peek,
                                 sdlVersion() == Sdl::One ? UINT32_MAX : 0, UINT32_MAX);
    } else {
        found = REAL(SDL_PollEvent)(event);
    }
    g_isPolling = found != 0;
    if (found != 0 && event)
        report(event);
    return found;
}

/// In short waits, so that a game with nothing to do still has frames and can be paused.
int wait(void* event, int milliseconds) {
    constexpr int kStepMs = 16;
    for (int left = milliseconds < 0 ? INT_MAX : milliseconds;;) {
        const bool wasPolling = g_isPolling;
        if (poll(event) != 0 || (wasPolling && poll(event) != 0))
            return 1;
        if (left <= 0)
            return 0;
        const int stepMs = std::min(left, kStepMs);
        left -= milliseconds < 0 ? 0 : stepMs;
        if (isClockRepeatable())
            sleepRepeatably(stepMs * kMillisecondNs);
        else if (sdlVersion() == Sdl::Two)
            REAL(SDL_WaitEventTimeout)(nullptr, stepMs);
        else
            sleepRealNs(stepMs * kMillisecondNs / 2);
    }
}

uint8_t* keysOf(ReplayableInput& input, int* count, int keys) {
    if (count)
        *count = keys;
    return input.keys;
}

void tell(int* x, int* y, int valueX, int valueY) {
    if (x)
        *x = valueX;
    if (y)
        *y = valueY;
}

/// The numbers are in recordings.
enum PadFunction { JoystickButton, JoystickHat, JoystickAxis, ControllerButton, ControllerAxis };

template <class Answer>
Answer padAnswer(const void* caller, PadFunction function, void* pad, int index, Answer real) {
    ReplayableInput* input = replayableFor(caller);
    return input ? static_cast<Answer>(input->padAnswer(function, pad, index, real)) : real;
}

} // namespace

int SDL_PollEvent(void* event) {
    return isGamesSdlCall(CALLER) ? poll(event) : REAL(SDL_PollEvent)(event);
}

int SDL_WaitEvent(void* event) {
    return isGamesSdlCall(CALLER) ? wait(event, -1) : REAL(SDL_WaitEvent)(event);
}

int SDL_WaitEventTimeout(void* event, int milliseconds) {
    return isGamesSdlCall(CALLER) ? wait(event, milliseconds)
                                  : REAL(SDL_WaitEventTimeout)(event, milliseconds);
}

void SDL_PumpEvents() {
    if (isGamesSdlCall(CALLER))
        notePumping();
    if (ReplayableInput* input = replayableFor(CALLER))
        input->pump();
    else
        REAL(SDL_PumpEvents)();
}

int SDL_PeepEvents(void* events, int count, int action, uint32_t first, uint32_t last) {
    if (!isGamesSdlCall(CALLER))
        return REAL(SDL_PeepEvents)(events, count, action, first, last);
    ReplayableInput* input = startSdlGame();
    const auto asked = static_cast<Action>(action);
    const int found = !input   ? REAL(SDL_PeepEvents)(events, count, action, first, last)
                      : events ? input->peep(events, count, asked, first, last)
                               : input->peep(nullptr, INT_MAX, Action::Peek, first, last);
    for (int i = 0; events && asked == Action::Get && i < found; ++i)
        report(static_cast<char*>(events) + i * SdlEvent::size());
    return found;
}

/// What the game pushes it will push again in a replay, so it is not recorded.
int SDL_PushEvent(void* event) {
    ReplayableInput* input = replayableFor(CALLER);
    if (!input)
        return REAL(SDL_PushEvent)(event);
    return input->peep(event, 1, Action::Add, 0, 0) == 0 ? -1 : sdlVersion() == Sdl::One ? 0 : 1;
}

int SDL_HasEvent(uint32_t type) {
    ReplayableInput* input = replayableFor(CALLER);
    return input ? input->peep(nullptr, 1, Action::Peek, type, type) : REAL(SDL_HasEvent)(type);
}

int SDL_HasEvents(uint32_t first, uint32_t last) {
    ReplayableInput* input = replayableFor(CALLER);
    return input ? input->peep(nullptr, 1, Action::Peek, first, last) : REAL(SDL_HasEvents)(first, last);
}

void SDL_FlushEvent(uint32_t type) {
    if (ReplayableInput* input = replayableFor(CALLER))
        input->peep(nullptr, INT_MAX, Action::Get, type, type);
    else
        REAL(SDL_FlushEvent)(type);
}

void SDL_FlushEvents(uint32_t first, uint32_t last) {
    if (ReplayableInput* input = replayableFor(CALLER))
        input->peep(nullptr, INT_MAX, Action::Get, first, last);
    else
        REAL(SDL_FlushEvents)(first, last);
}

uint8_t* SDL_GetKeyState(int* count) {
    ReplayableInput* input = replayableFor(CALLER);
    return input ? keysOf(*input, count, 323) : REAL(SDL_GetKeyState)(count);
}

uint8_t* SDL_GetKeyboardState(int* count) {
    ReplayableInput* input = replayableFor(CALLER);
    return input ? keysOf(*input, count, 512) : REAL(SDL_GetKeyboardState)(count);
}

int SDL_GetModState() {
    const ReplayableInput* input = replayableFor(CALLER);
    return input ? input->modifiers : REAL(SDL_GetModState)();
}

uint32_t SDL_GetMouseState(int* x, int* y) {
    const ReplayableInput* input = replayableFor(CALLER);
    if (!input)
        return REAL(SDL_GetMouseState)(x, y);
    tell(x, y, input->mouse.x, input->mouse.y);
    return input->mouse.buttons;
}

uint32_t SDL_GetRelativeMouseState(int* x, int* y) {
    ReplayableInput* input = replayableFor(CALLER);
    if (!input)
        return REAL(SDL_GetRelativeMouseState)(x, y);
    tell(x, y, std::exchange(input->mouse.movedX, 0), std::exchange(input->mouse.movedY, 0));
    return input->mouse.buttons;
}

uint8_t SDL_JoystickGetButton(void* pad, int index) {
    return padAnswer(CALLER, JoystickButton, pad, index, REAL(SDL_JoystickGetButton)(pad, index));
}

uint8_t SDL_JoystickGetHat(void* pad, int index) {
    return padAnswer(CALLER, JoystickHat, pad, index, REAL(SDL_JoystickGetHat)(pad, index));
}

int16_t SDL_JoystickGetAxis(void* pad, int index) {
    return padAnswer(CALLER, JoystickAxis, pad, index, REAL(SDL_JoystickGetAxis)(pad, index));
}

uint8_t SDL_GameControllerGetButton(void* pad, int index) {
    return padAnswer(CALLER, ControllerButton, pad, index, REAL(SDL_GameControllerGetButton)(pad, index));
}

int16_t SDL_GameControllerGetAxis(void* pad, int index) {
    return padAnswer(CALLER, ControllerAxis, pad, index, REAL(SDL_GameControllerGetAxis)(pad, index));
}
