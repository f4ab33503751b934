// Talks to SDL.
#include "window.h"

#include <SDL.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace example {
namespace {

/// In the order of Key.
constexpr SDL_Keycode kKeycodes[] = {SDLK_UP,     SDLK_DOWN,  SDLK_LEFT, SDLK_RIGHT,    SDLK_RETURN,
                                     SDLK_ESCAPE, SDLK_SPACE, SDLK_TAB,  SDLK_BACKSPACE};
/// Marks self-play's events; SDL numbers its windows from 1.
constexpr Uint32 kSelfPlayWindow = 0xFFFFFFFF;
constexpr int kCell = 20;

std::optional<Key> keyFor(SDL_Keycode code) {
    const auto* found = std::find(std::begin(kKeycodes), std::end(kKeycodes), code);
    if (found == std::end(kKeycodes))
        return std::nullopt;
    return static_cast<Key>(found - kKeycodes);
}

/// Copies a cell, and says whether that changed it.
bool refreshCell(uint32_t* shown, const uint32_t* drawn) {
    bool changed = false;
    for (int row = 0; row < kCell; ++row, shown += kWidth, drawn += kWidth) {
        changed = changed || std::memcmp(shown, drawn, kCell * sizeof *shown) != 0;
        if (changed)
            std::memcpy(shown, drawn, kCell * sizeof *shown);
    }
    return changed;
}

/// At full size if that leaves room for the inspector.
SDL_Window* openInCorner(const char* title) {
    constexpr int kInspectorWidth = 1440;
    // Room for the window's frame, which some desktops add below the position given.
    constexpr int kMargin = 32;
    SDL_Rect screen{0, 0, 2 * kWidth, 2 * kHeight};
    SDL_GetDisplayUsableBounds(0, &screen);
    const int scale = screen.w >= kInspectorWidth + 2 * kWidth ? 2 : 1;
    return SDL_CreateWindow(title, screen.x + screen.w - scale * kWidth,
                            screen.y + screen.h - scale * kHeight - kMargin, scale * kWidth, scale * kHeight,
                            SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALWAYS_ON_TOP);
}

} // namespace

Window::Window(const char* title, const Options& options)
    : m_autoplay(options.autoplay.has_value()), m_fast(options.fast) {
    // Without a GPU, SDL's accelerated path would run OpenGL in software, at many times the cost.
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) == 0)
        m_window = options.corner ? openInCorner(title)
                                  : SDL_CreateWindow(title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                                     2 * kWidth, 2 * kHeight, SDL_WINDOW_RESIZABLE);
    if (!m_window) {
        std::fprintf(stderr, "Cannot open a window: %s. To run without one, set SDL_VIDEODRIVER=dummy.\n",
                     SDL_GetError());
        std::exit(1);
    }
    SDL_SetWindowMinimumSize(m_window, kWidth, kHeight);
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    m_visible = !m_fast && driver != "dummy" && driver != "offscreen";
}

Window::~Window() {
    SDL_DestroyWindow(m_window);
    SDL_Quit();
}

void Window::tap(Key key) {
    for (const Uint32 type : {SDL_KEYDOWN, SDL_KEYUP}) {
        SDL_Event event{};
        event.key.type = type;
        event.key.windowID = kSelfPlayWindow;
        event.key.keysym.sym = kKeycodes[static_cast<int>(key)];
        SDL_PushEvent(&event);
    }
}

void Window::type(char character) {
    SDL_Event event{};
    event.text.type = SDL_TEXTINPUT;
    event.text.windowID = kSelfPlayWindow;
    event.text.text[0] = character;
    SDL_PushEvent(&event);
}

Input Window::poll() {
    Input input;
    const auto heeded = [this](Uint32 window) { return m_autoplay == (window == kSelfPlayWindow); };
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            m_closed = true;
        } else if (event.type == SDL_WINDOWEVENT) {
            m_shown.clear();
        } else if (event.type == SDL_TEXTINPUT && heeded(event.text.windowID)) {
            input.typed += event.text.text;
        } else if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && heeded(event.key.windowID)) {
            const std::optional<Key> key = keyFor(event.key.keysym.sym);
            if (!key || (event.key.repeat && key != Key::Backspace))
                continue;
            m_arrowsDown.erase(std::remove(m_arrowsDown.begin(), m_arrowsDown.end(), *key),
                               m_arrowsDown.end());
            if (event.type == SDL_KEYUP)
                continue;
            input.presses.push_back(*key);
            if (*key <= Key::Right)
                m_arrowsDown.push_back(*key);
        }
    }
    if (!m_arrowsDown.empty())
        input.held = m_arrowsDown.back();
    return input;
}

void Window::present(const Canvas& canvas) {
    SDL_Surface* screen = m_visible ? SDL_GetWindowSurface(m_window) : nullptr;
    if (!screen)
        return;
    const int scale = std::max(1, std::min(screen->w / kWidth, screen->h / kHeight));
    const int left = (screen->w - scale * kWidth) / 2;
    const int top = (screen->h - scale * kHeight) / 2;
    const bool everything = m_shown.empty();
    if (everything) {
        m_shown.resize(kWidth * kHeight);
        SDL_FillRect(screen, nullptr, 0);
    }
    const auto* drawn = static_cast<const uint32_t*>(pixelsOf(canvas));
    std::vector<SDL_Rect> changed;
    for (int y = 0; y < kHeight; y += kCell) {
        for (int x = 0; x < kWidth; x += kCell) {
            const int first = y * kWidth + x;
            if (!refreshCell(m_shown.data() + first, drawn + first) && !everything)
                continue;
            const SDL_Rect source{x, y, kCell, kCell};
            SDL_Rect target{left + x * scale, top + y * scale, kCell * scale, kCell * scale};
            SDL_BlitScaled(canvas.surface(), &source, screen, &target);
            changed.push_back(target);
        }
    }
    if (everything)
        SDL_UpdateWindowSurface(m_window);
    else if (!changed.empty())
        SDL_UpdateWindowSurfaceRects(m_window, changed.data(), static_cast<int>(changed.size()));
}

void Window::pace(bool paused) {
    if (m_fast) {
        if (paused)
            SDL_Delay(2);
        return;
    }
    const auto now = static_cast<double>(SDL_GetTicks64());
    // Time that was lost stays lost.
    m_frameEndMs = std::max(m_frameEndMs + 1000 * kFrameSeconds, now);
    SDL_Delay(static_cast<Uint32>(m_frameEndMs - now));
}

const void* pixelsOf(const Canvas& canvas) {
    return canvas.surface()->pixels;
}

} // namespace example
