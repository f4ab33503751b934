// The SDL examples' window: events in, canvas out, sixty times a second.
#pragma once

#include "canvas.h"
#include "input.h"
#include "options.h"

struct SDL_Window;

namespace example {

/// Every frame simulates this long, however long it took. So nothing races to catch up after a pause.
constexpr double kFrameSeconds = 1.0 / 60;

class Window {
public:
    /// Exits with a message if there is no display.
    Window(const char* title, const Options& options);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Self-play: puts events into SDL's queue, as a keyboard does. The real keyboard is then ignored.
    static void tap(Key key);
    static void type(char character);

    /// Call it in paused frames too: that is what keeps the window alive.
    Input poll();
    bool closed() const { return m_closed; }

    /// Whether anyone sees what is drawn.
    bool visible() const { return m_visible; }
    void present(const Canvas& canvas);
    /// Sleeps out the frame. A paused game sleeps even with --fast.
    void pace(bool paused);

private:
    SDL_Window* m_window = nullptr;
    /// What the window shows, so that only changed cells are scaled and sent. Empty: nothing yet.
    std::vector<uint32_t> m_shown;
    std::vector<Key> m_arrowsDown;
    double m_frameEndMs = 0;
    bool m_autoplay;
    bool m_fast;
    bool m_visible = false;
    bool m_closed = false;
};

/// The canvas's pixels, four bytes each in the order blue, green, red, unused, in packed rows.
const void* pixelsOf(const Canvas& canvas);

} // namespace example
