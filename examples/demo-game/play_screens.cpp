// The screens of a game in progress, Loading, Gameplay, Inventory, Pause and GameOver, and recipes for them.
#include "art.h"
#include "common/window.h"
#include "screen.h"

#include <charconv>
#include <chrono>

namespace demo {
namespace {

using example::Canvas;
using example::kHeight;
using example::kWidth;

class Loading : public Screen {
public:
    using Screen::Screen;

    bool onForced(const char* level) override { return forceLevel(level); }
    void onActive(Screens::State*) override {
        showLevel();
        m_progress = 0;
        m_game.mayEnterLevel = false;
    }
    void onInactive() override { m_game.mayEnterLevel = true; }
    void input(Input& input) override {
        if (input.pressed(Key::Escape))
            stack().switchBase("MainMenu", "loading cancelled");
        input.consume();
    }
    void simulate(double& seconds) override {
        // Asked for here, not in onActive(), where a forced Loading would end inside its own recipe.
        if (!stack().loading())
            stack().switchBase("Gameplay", "level loaded");
        m_progress = std::min(1.0, m_progress + seconds);
        m_game.mayEnterLevel = m_progress == 1 && hasSaveFile();
        // Self-play must enter the level in the same frame, however slow the other thread is.
        if (m_game.mayEnterLevel && m_game.session.options.autoplay)
            stack().waitForLoads();
        seconds = 0;
    }

private:
    bool hasSaveFile() const {
        // Looking takes time, so the wait is long even with --fast.
        if (has(Bug::Stuck))
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        return !has(Bug::Stuck);
    }

    void draw(Canvas& canvas) override {
        canvas.gradient({0, 0, kWidth, kHeight}, 0x0E1A3A, 0x1E4A8A);
        canvas.centredText(160, 30, "Level " + std::to_string(m_game.world.level), kCream, 3);
        const auto filled = static_cast<int>(232 * m_progress);
        drawHero(canvas, 32 + filled, 76 - static_cast<int>(m_clock * 8) % 2, kCloaks[m_game.cloak].colour,
                 2);
        canvas.panel({40, 102, 240, 16}, 0x0E1A3A, 0x9CC8FF);
        canvas.fill({44, 106, filled, 8}, kGold);
        canvas.centredText(160, 136, "Take every gem to open the stairs", kCream);
        canvas.centredText(160, 156, "Arrows walk  Space strikes  Tab bag  Esc pause", 0x9CC8FF);
    }

    double m_progress = 0;
};

class Gameplay : public Screen {
public:
    using Screen::Screen;

    bool onForced(const char* level) override { return forceLevel(level); }

    std::function<bool()> backgroundLoad() override {
        return [this, seed = m_game.session.seed, level = m_game.world.level] {
            m_loaded = Dungeon::generate(seed, level);
            return true;
        };
    }
    bool readyToEnter() override { return m_game.mayEnterLevel || !stack().contains("Loading"); }

    void onActive(Screens::State*) override {
        showLevel();
        m_game.world.enter(m_loaded);
        m_game.music.play(Track::Dungeon, "level entered");
        m_inBattle = false;
        watchHero();
    }
    void onInactive() override {
        m_game.world.leave();
        m_game.clockStopped = false;
    }
    void onTopmost() override {
        Screen::onTopmost();
        if (m_bagRetries > 0) {
            --m_bagRetries;
            stack().push("Inventory", "it closed by itself, so try again");
        }
    }

    void input(Input& input) override {
        World& world = m_game.world;
        if (input.pressed(Key::Escape)) {
            stack().push("Pause", "Escape pressed");
        } else if (input.pressed(Key::Tab)) {
            m_bagRetries = has(Bug::Loop) ? 12 : 0;
            stack().push("Inventory", "Tab pressed");
        } else if (input.pressed(Key::Space) && world.swingSword() && has(Bug::Growth)) {
            m_game.music.beginBattle("a blow was struck");
        }
        if (input.held && world.hero.walker.progress > 0.9)
            world.walk(*input.held);
        for (const Key arrow : kArrows) {
            if (input.pressed(arrow))
                world.walk(arrow);
        }
    }

    void simulate(double& seconds) override {
        World& world = m_game.world;
        if (seconds > 0) {
            world.simulate(seconds);
            followBattle();
        } else if (has(Bug::Blocked)) {
            for (const auto& enemy : world.enemies)
                enemy->simulate(example::kFrameSeconds);
        }
        watchHero();
        if (stack().top() != this)
            return;
        if (world.hero.health == 0) {
            stack().switchBase("GameOver", "out of health");
        } else if (world.levelDone()) {
            world.level = std::min(world.level + 1, kLastLevel);
            stack().switchBase("Loading", "took the stairs");
        }
    }

private:
    void followBattle() {
        if (has(Bug::Growth) || m_inBattle == m_game.world.inBattle())
            return;
        m_inBattle = !m_inBattle;
        if (m_inBattle)
            m_game.music.beginBattle("a slime gave chase");
        else
            m_game.music.endBattle("no slime is chasing");
    }

    void watchHero() {
        stack().machine().watch("level", m_game.world.level);
        watch("health", m_game.world.hero.health);
        watch("gems", m_game.world.hero.gems);
        watch("potions", m_game.world.hero.potions);
    }

    void draw(Canvas& canvas) override { drawWorld(canvas, m_game, m_clock); }

    /// The loading thread's, until onActive().
    Dungeon m_loaded;
    bool m_inBattle = false;
    int m_bagRetries = 0;
};

class Inventory : public Menu {
public:
    explicit Inventory(Game& game) : Menu(game, 0, kHeight) {}

    void onActive(Screens::State* parent) override {
        Menu::onActive(parent);
        m_remark = "";
        if (has(Bug::Hitch))
            std::this_thread::sleep_for(std::chrono::milliseconds(150));
        if (has(Bug::Loop))
            close("the bag looks empty");
    }
    void input(Input& input) override {
        const bool escape = input.pressed(Key::Escape);
        if (input.pressed(Key::Tab))
            input.presses = {Key::Escape};
        Menu::input(input);
        if (escape && has(Bug::RequestRace))
            input.presses = {Key::Escape};
    }
    void simulate(double& seconds) override {
        if (!has(Bug::NotPaused))
            Menu::simulate(seconds);
    }
    std::vector<std::string> choices() const override { return {"Drink a potion", "Close"}; }

private:
    void choose(int choice) override {
        if (choice == 1)
            back();
        else if (m_game.world.drinkPotion())
            m_remark = "Much better!";
        else
            m_remark = m_game.world.hero.potions == 0 ? "None left" : "You are not hurt";
    }
    void back() override {
        close("bag closed");
        if (has(Bug::Crash))
            m_heldItem->x = 0;
    }

    void drawMenu(Canvas& canvas) override {
        constexpr example::Colour kInk = 0x4A2E1A;
        const Hero& hero = m_game.world.hero;
        canvas.panel({36, 26, 248, 146}, 0xE8C88C, 0x7A4A24);
        canvas.text(50, 36, "Inventory", kInk, 2);
        drawHearts(canvas, 222, 39, hero.health);
        const int counts[] = {hero.potions, hero.gems, hero.slimesBeaten};
        for (int slot = 0; slot < 3; ++slot) {
            canvas.panel({50 + 76 * slot, 56, 68, 52}, 0x6A4428, kInk);
            canvas.centredText(84 + 76 * slot, 97, std::to_string(counts[slot]), kCream);
        }
        drawPotion(canvas, 70, 61, 4);
        drawGem(canvas, 142, 64, 4);
        drawSlime(canvas, 218, 64, 0x8BD94A, 3);
        drawChoices(canvas, 160, 122, kInk, 0xF0A040);
        canvas.centredText(160, 156, m_remark, 0xA03828);
    }

    const char* m_remark = "";
    /// Nothing ever sets it. Volatile, so that an optimiser leaves the crash in.
    volatile Cell* volatile m_heldItem = nullptr;
};

class Pause : public Menu {
public:
    explicit Pause(Game& game) : Menu(game, 0, -kHeight) {}

    void onActive(Screens::State* parent) override {
        Menu::onActive(parent);
        m_game.clockStopped = has(Bug::StillPaused) && stack().contains("Gameplay");
    }
    void input(Input& input) override {
        const bool down = input.pressed(Key::Down);
        Menu::input(input);
        if (down && has(Bug::InputLeak))
            input.presses = {Key::Down};
    }
    /// Freezes the picture below, too.
    void animate(double& seconds) override { seconds = 0; }
    std::vector<std::string> choices() const override { return {"Resume", "Options", "Main menu"}; }

private:
    void choose(int choice) override {
        if (choice == 0)
            close("Resume chosen");
        else if (choice == 1)
            stack().push("Options", "Options chosen while paused");
        else
            stack().switchBase("MainMenu", "gave up");
    }

    void drawMenu(Canvas& canvas) override {
        canvas.panel({96, 24, 128, 134}, 0x2A3474, 0xA8B8FF);
        canvas.fill({146, 36, 10, 28}, kCream);
        canvas.fill({164, 36, 10, 28}, kCream);
        canvas.centredText(160, 74, "Paused", kCream, 2);
        drawChoices(canvas, 160, 105, kCream, 0xA8B8FF);
    }
};

class GameOver : public Menu {
public:
    explicit GameOver(Game& game) : Menu(game, 0, -kHeight) {}

    bool onForced(const char* level) override { return forceLevel(level); }
    void onActive(Screens::State* parent) override {
        Menu::onActive(parent);
        showLevel();
        m_game.music.play(Track::Lament, "the hero fell");
    }
    std::vector<std::string> choices() const override { return {"Try again", "Main menu"}; }

private:
    void choose(int choice) override {
        if (choice == 1) {
            back();
            return;
        }
        m_game.world.newGame(m_game.world.level);
        stack().switchBase("Loading", "Try again chosen");
    }
    void back() override { stack().switchBase("MainMenu", "had enough"); }

    void drawBackdrop(Canvas& canvas, double) override {
        canvas.gradient({0, 0, kWidth, kHeight}, 0x2A060E, 0xA01E28);
        const int hop = 4 * (static_cast<int>(m_clock * 3) % 2);
        drawSlime(canvas, 24, 128 - hop, 0x2A060E, 5);
        drawSlime(canvas, 236, 124 + hop, 0x2A060E, 5);
        canvas.fill({0, 170, kWidth, 10}, 0x2A060E);
    }
    void drawMenu(Canvas& canvas) override {
        const World& world = m_game.world;
        canvas.centredText(160, 34, "Game over", 0xFF6A5A, 4);
        canvas.centredText(
            160, 76, "Level " + std::to_string(world.level) + "   Gems " + std::to_string(world.hero.gems),
            kCream);
        drawChoices(canvas, 160, 110, kCream, kGold);
    }
};

} // namespace

void addPlayScreens(Game& game) {
    game.screens.add<Loading>("Loading", game);
    game.screens.add<Gameplay>("Gameplay", game);
    game.screens.add<Inventory>("Inventory", game);
    game.screens.add<Pause>("Pause", game);
    game.screens.add<GameOver>("GameOver", game);
}

void addRecipes(Game& game) {
    statescope::Machine& machine = game.screens.machine();

    machine.recipe("level", [&game](const char* number) { return game.screens.force({"Gameplay"}, number); });

    // The seed makes every level's map, so it cannot change in the middle of a game.
    machine.startOnlyRecipe("seed", [&game](std::string_view number) {
        const char* end = number.data() + number.size();
        uint32_t seed = 0;
        if (const auto read = std::from_chars(number.data(), end, seed);
            read.ec != std::errc() || read.ptr != end)
            return statescope::refuseRecipe("a seed is a whole number, as in seed=7");
        game.session.seed = seed;
        return game.screens.force({"Gameplay"});
    });

    // Takes several frames: one to enter the level, one for each gem, and one to open the bag.
    machine.recipe("treasure", [&game, begun = false]() mutable {
        World& world = game.world;
        if (!begun) {
            begun = game.screens.force({"Gameplay"});
            return begun ? STATESCOPE_AGAIN : STATESCOPE_REFUSE;
        }
        if (!world.dungeon.gems.empty()) {
            world.dungeon.gems.pop_back();
            ++world.hero.gems;
            return STATESCOPE_AGAIN;
        }
        begun = false;
        return game.screens.push("Inventory", "show the treasure") ? STATESCOPE_DONE : STATESCOPE_REFUSE;
    });

    machine.recipe("resume", [&game] {
        const auto& states = game.screens.states();
        if (states.size() < 2 || states.back()->name() != "Pause")
            return statescope::refuseRecipe("the game is not paused");
        return game.screens.pop("resume recipe");
    });
}

} // namespace demo
