// Self-play's choices. Its first half minute is a tour of the screens; after that it does as it likes.
#include "self_play.h"

namespace demo {
namespace {

/// Among the planned choices: press Escape.
constexpr int kEscape = -1;

} // namespace

SelfPlay::SelfPlay(const Game& game, uint32_t seed) : m_game(game), m_random(seed) {}

std::optional<Key> SelfPlay::nextKey() {
    const Screens::State* top = m_game.screens.top();
    if (top != std::exchange(m_top, top) && top)
        planVisit(top->name());
    if (!top)
        return std::nullopt;
    if (top->name() == "Gameplay" && !m_game.clockStopped) {
        --m_untilBag;
        --m_untilPause;
        --m_untilReckless;
    }
    if (m_idleFrames-- > 0)
        return std::nullopt;
    if (const auto* menu = dynamic_cast<const Menu*>(top))
        return useMenu(*menu);
    return top->name() == "Gameplay" ? play() : std::nullopt;
}

void SelfPlay::planVisit(const std::string& screen) {
    m_idleFrames = screen == "Gameplay" ? 10 : m_random.between(40, 55);
    if (screen == "MainMenu") {
        const int visit = ++m_mainMenuVisits;
        m_choices = {visit == 1 || (visit > 2 && m_random.chance(25)) ? 1 : 0};
    } else if (screen == "Pause") {
        // Coming back from Options counts too: the tour opens it once, then resumes.
        const int visit = ++m_pauseVisits;
        const int whim = visit == 1 ? 0 : visit == 2 ? 99 : m_random.between(0, 99);
        m_choices = {whim < 25 ? 1 : whim < 40 ? 2 : 0};
    } else if (screen == "Options") {
        m_choices = {m_random.chance(75) ? 1 : 0, kEscape};
    } else if (screen == "Inventory") {
        m_choices = {0, kEscape};
    } else if (screen == "GameOver") {
        m_idleFrames += 40;
        m_untilReckless = m_random.between(900, 2400);
        m_choices = {m_random.chance(60) ? 0 : 1};
    } else {
        m_choices.clear();
    }
}

std::optional<Key> SelfPlay::useMenu(const Menu& menu) {
    // Only a forced state leaves it in a menu without a plan.
    if (m_choices.empty()) {
        planVisit(menu.name());
        return m_choices.empty() ? std::optional(Key::Escape) : std::nullopt;
    }
    const int choice = m_choices.front();
    m_idleFrames = m_random.between(12, 20);
    if (choice != kEscape && choice != menu.selected())
        return choice > menu.selected() ? Key::Down : Key::Up;
    m_choices.pop_front();
    return choice == kEscape ? Key::Escape : Key::Enter;
}

std::optional<Key> SelfPlay::play() {
    if (m_untilBag <= 0) {
        m_untilBag = m_random.between(500, 1000);
        return Key::Tab;
    }
    if (m_untilPause <= 0) {
        m_untilPause = m_random.between(600, 1200);
        return Key::Escape;
    }
    const World& world = m_game.world;
    const Cell here = world.hero.walker.cell;
    std::vector<Cell> enemies;
    enemies.reserve(world.enemies.size());
    for (const auto& enemy : world.enemies)
        enemies.push_back(enemy->walker.cell);

    m_idleFrames = 8;
    if (m_untilReckless <= 0)
        return world.dungeon.firstStep(here, enemies);
    if (std::any_of(enemies.begin(), enemies.end(),
                    [here](Cell enemy) { return distance(here, enemy) <= 1; })) {
        m_idleFrames = m_random.between(18, 26);
        return Key::Space;
    }
    std::vector<Cell> goals = world.dungeon.gems;
    goals.insert(goals.end(), world.dungeon.potions.begin(), world.dungeon.potions.end());
    if (world.dungeon.gems.empty())
        goals = {world.dungeon.stairs};
    return world.dungeon.firstStep(here, goals);
}

} // namespace demo
