// Rally, a bat-and-ball game with a chat, on statescope::StateMachine: its self-play and its main loop.
#include "common/window.h"
#include "screens.h"

#include <ctime>

namespace rally {
namespace {

using example::Key;
using example::Window;

/// Presses keys. It counts frames and never reads a clock, so a seed always gives the same game.
class SelfPlay {
public:
    SelfPlay(const Game& game, uint32_t seed) : m_game(game), m_random(seed) {}

    void act() {
        const ScreenId screen = m_game.screens.active()->id();
        if (screen != std::exchange(m_screen, screen))
            planVisit();
        ++m_frames;
        if (screen == ScreenId::Menu && m_frames == 30 && m_detour)
            Window::tap(Key::Down);
        else if (screen == ScreenId::Menu && m_frames == 50)
            Window::tap(Key::Enter);
        else if (screen == ScreenId::Game)
            play();
        else if (screen == ScreenId::Chat)
            chat();
    }

private:
    void planVisit() {
        constexpr const char* kMessages[] = {"good game", "nice shot!", "is that all?", "one more point"};
        m_frames = 0;
        m_stay = m_random.between(150, 420);
        m_detour = m_random.chance(35);
        m_message = kMessages[m_random.between(0, 3)];
    }

    void play() const {
        const double ballBelow = m_game.match.ballY - m_game.match.playerY;
        if (m_frames == m_stay)
            Window::tap(m_detour ? Key::Escape : Key::Tab);
        else if (m_frames % 3 != 0 && std::abs(ballBelow) > 5)
            Window::tap(ballBelow > 0 ? Key::Down : Key::Up);
    }

    void chat() const {
        if (m_frames % 5 != 0)
            return;
        const auto stroke = static_cast<size_t>(m_frames / 5 - 1);
        if (stroke < m_message.size())
            Window::type(m_message[stroke]);
        else if (stroke == m_message.size())
            Window::tap(Key::Enter);
        else if (stroke == m_message.size() + 18)
            Window::tap(Key::Escape);
    }

    const Game& m_game;
    example::Random m_random;
    ScreenId m_screen = ScreenId::Logo;
    int m_frames = 0;
    int m_stay = 0;
    /// Take this screen's less usual way out.
    bool m_detour = false;
    std::string_view m_message;
};

void run(const example::Options& options) {
    const uint32_t seed = options.autoplay.value_or(static_cast<uint32_t>(std::time(nullptr)));
    Window window("Rally", options);
    Game game(options, seed);
    addScreens(game);
    game.screens.start(ScreenId::Logo, "game started");

    SelfPlay selfPlay(game, seed);
    statescope::Machine& machine = game.screens.machine();
    while (game.screens.running() && !window.closed() && game.frame != options.frames) {
        const bool running = statescope::tick();
        if (running && options.autoplay)
            selfPlay.act();
        game.input = window.poll();

        const bool picture = machine.wantsPicture();
        const auto* drawn = game.screens.active();
        game.canvas.setWanted(window.visible() || picture);
        if (running) {
            ++game.frame;
            game.screens.frame(example::kFrameSeconds);
        } else {
            game.screens.render();
        }
        // frame() draws a screen before it changes to the next.
        if (picture && drawn == game.screens.active())
            machine.picture(pixelsOf(game.canvas), example::kWidth, example::kHeight, 0, STATESCOPE_BGRA);
        window.present(game.canvas);
        window.pace(!running);
    }
}

} // namespace
} // namespace rally

int main(int argc, char** argv) {
    const example::Usage usage{
        "chat-game",
        "Rally, an example game on StateMachine. Up and Down move the bat, Tab opens the\n"
        "chat, Escape the menu. Recipes: Logo, Menu, Game, Chat.",
        ""};
    rally::run(example::parseOptions(argc, argv, usage));
}
