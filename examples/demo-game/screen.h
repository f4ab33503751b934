// What the screens share: the game that they belong to, and the base classes of screens and menus.
#pragma once

#include "common/canvas.h"
#include "music.h"
#include "world.h"

#include <statescope/state_stack.hpp>

namespace demo {

using example::Input;
using example::Key;
using Screens = statescope::StateStack<Input>;

struct Game {
    explicit Game(Session run) : session(std::move(run)) {}

    Session session;
    example::Canvas canvas;
    /// First, so that it is the machine that the inspector shows first.
    Screens screens{"screens"};
    Music music{session};
    World world{session, screens.machine()};

    int cloak = 0;
    bool showTrack = true;
    /// Cleared by Loading until its bar is full.
    bool mayEnterLevel = true;
    /// Only Bug::StillPaused ever sets it.
    bool clockStopped = false;
    bool quit = false;
};

class Screen : public Screens::State {
public:
    explicit Screen(Game& game) : m_game(game) {}

    /// Every transition but one to an empty stack ends here.
    void onTopmost() override;
    void animate(double& seconds) override { m_clock += seconds; }
    void render() final;

protected:
    virtual void draw(example::Canvas& canvas) = 0;
    bool has(Bug bug) const { return m_game.session.bug == bug; }
    /// Makes the level this visit's detail, which Restart here hands back to onForced().
    void showLevel() { detail(levelName(m_game.world.level)); }
    /// For onForced(): begins a new game at "level3" or "3", or else at the first level.
    bool forceLevel(std::string_view level);

    Game& m_game;
    /// For animation.
    double m_clock = 0;
};

/// A list of choices. It slides in and out, consumes the input and stops time for the screens below.
class Menu : public Screen {
public:
    /// It slides in from this far away.
    Menu(Game& game, int slideX, int slideY) : Screen(game), m_slideX(slideX), m_slideY(slideY) {}

    void onActive(Screens::State* parent) override;
    void input(Input& input) override;
    void simulate(double& seconds) override { seconds = 0; }
    bool renderIn(double elapsed) override;
    bool renderOut(double elapsed) override;

    /// What is on offer and what is selected, for drawing and for self-play.
    virtual std::vector<std::string> choices() const = 0;
    int selected() const { return m_selected; }

protected:
    virtual void choose(int choice) = 0;
    /// Escape was pressed.
    virtual void back() { close("Escape pressed"); }
    /// Goes back to the parent, or to the main menu if this was started directly.
    void close(statescope::Origin origin);
    void drawChoices(example::Canvas& canvas, int centre, int top, example::Colour text,
                     example::Colour highlight) const;

    /// Drawn behind the menu, and does not slide. `shown` goes from 0 to 1 as the menu comes in.
    virtual void drawBackdrop(example::Canvas& canvas, double shown);
    virtual void drawMenu(example::Canvas& canvas) = 0;

private:
    void draw(example::Canvas& canvas) final;

    int m_slideX;
    int m_slideY;
    int m_selected = 0;
    double m_shown = 0;
    bool m_hasParent = false;
};

void addTitleScreens(Game& game);
void addPlayScreens(Game& game);
/// Loading, Gameplay and the menus must have been added.
void addRecipes(Game& game);

} // namespace demo
