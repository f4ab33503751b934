// The four screens. Each update returns the ID of the screen to show next.
#include "screens.h"

#include <cmath>

namespace rally {
namespace {

using example::Canvas;
using example::Colour;
using example::Key;
using example::kHeight;
using example::kWidth;

constexpr Colour kWhite = 0xF4F4F0;
constexpr Colour kInk = 0x1C2030;
constexpr Colour kPlayer = 0xFFC94A;
constexpr Colour kRobot = 0x6AD8F0;
constexpr int kCourtTop = 24;
constexpr int kPaddleReach = 16;
constexpr int kWinningScore = 5;

class Screen : public statescope::MachineState<ScreenId> {
public:
    explicit Screen(Game& game) : m_game(game), m_input(game.input) {}

    void onActive() override {
        if (m_game.options.trace)
            example::printTransition(m_game.frame, "screens", 1, name());
    }
    void render() final {
        if (m_game.canvas.wanted())
            draw(m_game.canvas);
    }

protected:
    virtual void draw(Canvas& canvas) = 0;

    Game& m_game;
    const example::Input& m_input;
};

class Logo : public Screen {
public:
    using Screen::Screen;

    void onActive() override {
        Screen::onActive();
        m_elapsed = 0;
    }
    ScreenId update(double seconds) override {
        if (!m_input.presses.empty())
            return go(ScreenId::Menu, "skipped");
        return (m_elapsed += seconds) < 1.5 ? id() : go(ScreenId::Menu, "shown long enough");
    }

private:
    void draw(Canvas& canvas) override {
        canvas.clear(0xF06A3C);
        canvas.centredText(160, 96, "Rally", kWhite, 7);
        canvas.disc(160, 82 - static_cast<int>(50 * std::abs(std::sin(m_elapsed * 5))), 10, kInk);
        canvas.centredText(160, 152, "A StateMachine example", kInk);
    }

    double m_elapsed = 0;
};

class Menu : public Screen {
public:
    using Screen::Screen;

    void onActive() override {
        Screen::onActive();
        m_selected = 0;
    }
    ScreenId update(double) override {
        m_selected = (m_selected + 3 + m_input.pressed(Key::Down) - m_input.pressed(Key::Up)) % 3;
        if (!m_input.pressed(Key::Enter))
            return id();
        if (m_selected == 2)
            return quit();
        if (m_selected == 1)
            return go(ScreenId::Chat, "Chat chosen");
        return go(ScreenId::Game, "Play chosen");
    }

private:
    void draw(Canvas& canvas) override {
        const Match& match = m_game.match;
        canvas.gradient({0, 0, kWidth, kHeight}, 0x1C2050, 0x4A3A9A);
        canvas.centredText(160, 20, "Rally", kWhite, 4);
        canvas.fill({50, 70, 8, 44}, kPlayer);
        canvas.fill({262, 90, 8, 44}, kRobot);
        const char* labels[] = {match.begun ? "Resume" : "Play", "Chat", "Quit"};
        for (int index = 0; index < 3; ++index) {
            const bool selected = index == m_selected;
            canvas.panel({110, 62 + 28 * index, 100, 24}, selected ? kPlayer : kInk,
                         selected ? kWhite : kInk);
            canvas.centredText(160, 68 + 28 * index, labels[index], selected ? kInk : kWhite, 2);
        }
        const char* result = match.playerScore == kWinningScore  ? "You won the match!"
                             : match.robotScore == kWinningScore ? "The robot won the match"
                                                                 : "Arrows choose   Enter selects";
        canvas.centredText(160, 160, result, kWhite);
    }

    int m_selected = 0;
};

class Court : public Screen {
public:
    using Screen::Screen;

    void onActive() override {
        Screen::onActive();
        if (!m_game.match.begun)
            m_game.match = {};
        m_game.match.begun = true;
    }
    ScreenId update(double seconds) override {
        if (m_input.pressed(Key::Escape))
            return go(ScreenId::Menu, "Escape pressed");
        if (m_input.pressed(Key::Tab))
            return go(ScreenId::Chat, "Tab pressed");
        Match& match = m_game.match;
        const auto down = [this](Key key) { return m_input.pressed(key) || m_input.held == key; };
        movePaddle(match.playerY, (down(Key::Down) - down(Key::Up)) * 150 * seconds);
        movePaddle(match.robotY, std::clamp(match.ballY - match.robotY, -70 * seconds, 70 * seconds));
        moveBall(match, seconds);
        watch("player", match.playerScore);
        watch("robot", match.robotScore);
        match.begun = std::max(match.playerScore, match.robotScore) < kWinningScore;
        return match.begun ? id() : go(ScreenId::Menu, "match over");
    }

private:
    static void movePaddle(double& y, double by) {
        y = std::clamp<double>(y + by, kCourtTop + kPaddleReach, kHeight - kPaddleReach);
    }

    void moveBall(Match& match, double seconds) {
        match.ballX += match.speedX * seconds;
        match.ballY += match.speedY * seconds;
        if (match.speedY < 0 ? match.ballY < kCourtTop + 4 : match.ballY > kHeight - 4)
            match.speedY = -match.speedY;
        const bool leftwards = match.speedX < 0;
        const double fromEdge = leftwards ? match.ballX : kWidth - match.ballX;
        const double offCentre = match.ballY - (leftwards ? match.playerY : match.robotY);
        if (fromEdge < 20 && fromEdge > 10 && std::abs(offCentre) < kPaddleReach + 4) {
            match.speedX = std::clamp(-1.08 * match.speedX, -360.0, 360.0);
            match.speedY = offCentre * 7 + m_game.random.between(-40, 40);
        } else if (fromEdge < -8) {
            ++(leftwards ? match.robotScore : match.playerScore);
            match.ballX = 160;
            match.speedX = leftwards ? 130 : -130;
            match.speedY = m_game.random.between(-90, 90);
        }
    }

    void draw(Canvas& canvas) override {
        const Match& match = m_game.match;
        canvas.clear(0x1E7A52);
        for (int y = kCourtTop + 4; y < kHeight; y += 12)
            canvas.fill({159, y, 2, 6}, 0x7AC8A0);
        canvas.fill({12, static_cast<int>(match.playerY) - kPaddleReach, 5, 2 * kPaddleReach}, kPlayer);
        canvas.fill({303, static_cast<int>(match.robotY) - kPaddleReach, 5, 2 * kPaddleReach}, kRobot);
        canvas.disc(static_cast<int>(match.ballX), static_cast<int>(match.ballY), 4, kWhite);
        canvas.fill({0, 0, kWidth, kCourtTop}, kInk);
        canvas.centredText(140, 6, std::to_string(match.playerScore), kPlayer, 2);
        canvas.centredText(180, 6, std::to_string(match.robotScore), kRobot, 2);
        canvas.text(8, 9, "Tab chat", 0x9AA0B8);
        canvas.text(265, 9, "Esc menu", 0x9AA0B8);
    }
};

class Chat : public Screen {
public:
    using Screen::Screen;

    void initialise() override { m_lines.push_back({false, "Robot here. Say something!"}); }

    ScreenId update(double seconds) override {
        if (m_input.pressed(Key::Escape) || m_input.pressed(Key::Tab))
            return go(m_game.match.begun ? ScreenId::Game : ScreenId::Menu, "chat closed");
        for (const char character : m_input.typed) {
            if (m_draft.size() < 40 && character >= ' ' && character <= '~')
                m_draft += character;
        }
        if (m_input.pressed(Key::Backspace) && !m_draft.empty())
            m_draft.pop_back();
        if (m_input.pressed(Key::Enter) && !m_draft.empty()) {
            say(true, std::exchange(m_draft, {}));
            m_untilReply = 0.6;
        }
        if (m_untilReply > 0 && (m_untilReply -= seconds) <= 0) {
            constexpr const char* kReplies[] = {"Less talk, more rally.", "I only move up and down.",
                                                "Beep. That was sarcasm.", "First to five wins."};
            say(false, kReplies[m_game.random.between(0, 3)]);
        }
        watch("draft", m_draft);
        return id();
    }

private:
    struct Line {
        bool mine;
        std::string text;
    };

    void say(bool mine, std::string text) {
        m_lines.push_back({mine, std::move(text)});
        if (m_lines.size() > 6)
            m_lines.erase(m_lines.begin());
    }

    void draw(Canvas& canvas) override {
        canvas.clear(0xE4E8F0);
        canvas.fill({0, 0, kWidth, kCourtTop}, kInk);
        canvas.text(8, 6, "Chat", kWhite, 2);
        canvas.text(185, 9, "Enter sends  Esc back", 0x9AA0B8);
        int y = 30;
        for (const Line& line : m_lines) {
            const int width = Canvas::textWidth(line.text) + 14;
            const int x = line.mine ? kWidth - 8 - width : 8;
            canvas.panel({x, y, width, 16}, line.mine ? kPlayer : kRobot, line.mine ? kPlayer : kRobot);
            canvas.text(x + 7, y + 5, line.text, kInk);
            y += 20;
        }
        canvas.panel({8, 154, kWidth - 16, 20}, 0xFFFFFF, kInk);
        canvas.text(15, 161, m_draft + '_', kInk);
    }

    std::vector<Line> m_lines;
    std::string m_draft;
    double m_untilReply = 0;
};

} // namespace

void addScreens(Game& game) {
    game.screens.add<Logo>(ScreenId::Logo, "Logo", game);
    game.screens.add<Menu>(ScreenId::Menu, "Menu", game);
    game.screens.add<Court>(ScreenId::Game, "Game", game);
    game.screens.add<Chat>(ScreenId::Chat, "Chat", game);
}

} // namespace rally
