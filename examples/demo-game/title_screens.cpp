// The screens around the game: Splash, MainMenu, Options and Credits.
#include "art.h"
#include "screen.h"

namespace demo {
namespace {

using example::Canvas;
using example::kHeight;
using example::kWidth;

class Splash : public Screen {
public:
    using Screen::Screen;

    void onActive(Screens::State*) override { m_left = 1.4; }
    void input(Input& input) override {
        if (!input.presses.empty())
            leave("skipped");
        input.consume();
    }
    void simulate(double& seconds) override {
        if ((m_left -= seconds) <= 0)
            leave("shown long enough");
    }

private:
    void leave(statescope::Origin origin) {
        if (has(Bug::Empty))
            stack().pop(origin);
        else
            stack().switchBase(has(Bug::UnexpectedTransition) ? "Loading" : "MainMenu", origin);
    }

    void draw(Canvas& canvas) override {
        canvas.clear(0xF6EED8);
        const int pulse = static_cast<int>(m_clock * 4) % 2;
        canvas.disc(160, 70, 50 + pulse, 0xFBE2A8);
        canvas.disc(160, 70, 38 + pulse, 0xFFD070);
        drawLantern(canvas, 138, 42, 5);
        canvas.centredText(160, 132, "StateScope", 0x3A2A30, 2);
        canvas.centredText(160, 152, "presents an example", 0x8A6A58);
    }

    double m_left = 0;
};

class MainMenu : public Menu {
public:
    explicit MainMenu(Game& game) : Menu(game, -200, 0) {}

    void onActive(Screens::State* parent) override {
        Menu::onActive(parent);
        m_game.music.play(Track::Title, "main menu opened");
    }
    std::vector<std::string> choices() const override { return {"Play", "Options", "Credits", "Quit"}; }

private:
    void choose(int choice) override {
        if (choice == 0) {
            m_game.world.newGame(1);
            stack().switchBase("Loading", "Play chosen");
        } else if (choice == 1) {
            stack().push("Options", "Options chosen");
        } else if (choice == 2) {
            stack().push("Credits", "Credits chosen");
        } else {
            m_game.quit = true;
        }
    }
    void back() override {}

    void drawBackdrop(Canvas& canvas, double) override {
        drawKeep(canvas, m_clock);
        canvas.centredText(160, 168, "Arrows choose   Enter selects", 0x9C94B8);
    }
    void drawMenu(Canvas& canvas) override {
        for (const int shadow : {2, 0}) {
            canvas.centredText(94 + shadow, 18 + shadow, "Lantern", shadow ? 0x1A1230 : kGold, 3);
            canvas.centredText(94 + shadow, 42 + shadow, "Keep", shadow ? 0x1A1230 : kGold, 3);
        }
        canvas.panel({52, 74, 84, 72}, 0x241A40, 0x1A1230);
        drawChoices(canvas, 94, 84, kCream, kGold);
    }
};

class Options : public Menu {
public:
    explicit Options(Game& game) : Menu(game, kWidth, 0) {}

    std::vector<std::string> choices() const override {
        return {std::string("Slimes: ") + (m_game.world.hard ? "quick" : "slow"),
                std::string("Cloak: ") + kCloaks[m_game.cloak].name,
                std::string("Track title: ") + (m_game.showTrack ? "on" : "off"), "Back"};
    }

private:
    void choose(int choice) override {
        if (choice == 0)
            m_game.world.hard = !m_game.world.hard;
        else if (choice == 1)
            m_game.cloak = (m_game.cloak + 1) % static_cast<int>(std::size(kCloaks));
        else if (choice == 2)
            m_game.showTrack = !m_game.showTrack;
        else
            leave("Back chosen");
        watch("cloak", kCloaks[m_game.cloak].name);
    }
    void back() override { leave("Escape pressed"); }

    void leave(statescope::Origin origin) {
        if (!has(Bug::PopEmpty)) {
            close(origin);
            return;
        }
        stack().pop(origin);
        stack().pop("close Pause too");
        stack().switchBase("MainMenu", origin);
    }

    void drawMenu(Canvas& canvas) override {
        canvas.panel({30, 18, 260, 144}, 0x12606A, 0x7FE0D8);
        canvas.fill({32, 20, 256, 30}, 0x0C444E);
        canvas.centredText(160, 29, "Options", 0xD8FFF8, 2);
        drawChoices(canvas, 116, 78, 0xD8FFF8, 0x7FE0D8);
        canvas.disc(238, 104, 36, 0x0C444E);
        drawHero(canvas, 218, 80, kCloaks[m_game.cloak].colour, 4);
    }
};

class Credits : public Menu {
public:
    explicit Credits(Game& game) : Menu(game, 0, kHeight) {}

    std::vector<std::string> choices() const override { return {"Back"}; }

private:
    void choose(int) override { close("Back chosen"); }

    void drawMenu(Canvas& canvas) override {
        canvas.panel({40, 14, 240, 152}, 0x4A2A7A, 0xC9A8F8);
        canvas.centredText(160, 28, "Credits", kGold, 2);
        canvas.centredText(160, 56, "Screens by StateStack", kCream);
        canvas.centredText(160, 68, "Slimes by StateMachine", kCream);
        canvas.centredText(160, 80, "Window by SDL2", kCream);
        for (int slime = 0; slime < 5; ++slime)
            drawSlime(canvas, 84 + 32 * slime, 104 - 3 * ((static_cast<int>(m_clock * 4) + slime) % 2),
                      0x8BD94A, 2);
        drawChoices(canvas, 160, 144, kCream, 0xC9A8F8);
    }
};

} // namespace

void addTitleScreens(Game& game) {
    game.screens.add<Splash>("Splash", game);
    game.screens.add<MainMenu>("MainMenu", game);
    game.screens.add<Options>("Options", game);
    game.screens.add<Credits>("Credits", game);
}

} // namespace demo
