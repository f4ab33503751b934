// Moves the hero and the enemies, and settles what happens when they meet.
#include "world.h"

#include <stdexcept>

namespace demo {
namespace {

bool take(std::vector<Cell>& items, Cell cell) {
    const auto found = std::find(items.begin(), items.end(), cell);
    if (found == items.end())
        return false;
    items.erase(found);
    return true;
}

} // namespace

World::World(const Session& run, const statescope::Machine& shownBy)
    : session(run), screens(shownBy), random(run.seed) {}

void World::newGame(int firstLevel) {
    level = firstLevel;
    hero = Hero();
}

void World::enter(Dungeon map) {
    if (session.bug == Bug::Exception && level == 2)
        throw std::runtime_error("the map of " + levelName(level) + " has no entrance");
    dungeon = std::move(map);
    statescope::log("entered " + levelName(level) + ", with " + std::to_string(dungeon.nests.size()) +
                    " nests");
    hero.walker = Walker(dungeon.entrance);
    m_nextStep.reset();
    m_sinceSpawn = 0;
    for (const Cell nest : dungeon.nests)
        spawn(nest);
}

void World::spawn(Cell nest) {
    enemies.push_back(std::make_unique<Enemy>(*this, nest, ++m_spawned));
}

void World::walk(example::Key arrow) {
    m_nextStep = arrow;
}

bool World::swingSword() {
    if (hero.swing > 0)
        return false;
    hero.swing = 0.3;
    for (const auto& enemy : enemies) {
        const Cell cell = enemy->walker.cell;
        if (std::abs(cell.x - hero.walker.cell.x) <= 1 && std::abs(cell.y - hero.walker.cell.y) <= 1)
            enemy->takeBlow();
        if (enemy->defeated())
            beat(*enemy);
    }
    const auto beaten =
        std::remove_if(enemies.begin(), enemies.end(), [](const auto& enemy) { return enemy->defeated(); });
    enemies.erase(beaten, enemies.end());
    return true;
}

void World::beat(const Enemy& enemy) {
    ++hero.slimesBeaten;
    statescope::log("beat Slime_" + std::to_string(enemy.instance));
    if (session.bug == Bug::CrashInLevel2 && level >= 2)
        m_loot->x = enemy.walker.cell.x;
}

bool World::drinkPotion() {
    if (hero.potions == 0 || hero.health == kFullHealth)
        return false;
    --hero.potions;
    hero.health = std::min(kFullHealth, hero.health + 2);
    statescope::log("drank a potion, " + std::to_string(hero.potions) + " left");
    return true;
}

void World::hurtHero() {
    if (hero.dazed > 0 || hero.health == 0)
        return;
    --hero.health;
    hero.dazed = 0.5;
    statescope::log("bitten, health " + std::to_string(hero.health));
}

void World::simulate(double seconds) {
    hero.swing -= seconds;
    hero.dazed -= seconds;
    hero.walker.advance(seconds * 7);
    if (hero.walker.arrived()) {
        if (take(dungeon.gems, hero.walker.cell)) {
            ++hero.gems;
            statescope::log("took a gem, " + std::to_string(dungeon.gems.size()) + " to go");
        }
        hero.potions += take(dungeon.potions, hero.walker.cell);
        const std::optional<example::Key> arrow = std::exchange(m_nextStep, std::nullopt);
        if (arrow && !levelDone() && isFree(hero.walker.cell.towards(*arrow)))
            hero.walker.setOff(hero.walker.cell.towards(*arrow));
    }
    for (const auto& enemy : enemies)
        enemy->simulate(seconds);

    if (enemies.size() < dungeon.nests.size() && (m_sinceSpawn += seconds) > 3) {
        const Cell nest = dungeon.nests[random.between(0, static_cast<int>(dungeon.nests.size()) - 1)];
        if (isFree(nest) && distance(nest, hero.walker.cell) > 2) {
            m_sinceSpawn = 0;
            spawn(nest);
        }
    }
}

bool World::isFree(Cell cell) const {
    return dungeon.isFloor(cell) && cell != hero.walker.cell &&
           std::none_of(enemies.begin(), enemies.end(),
                        [cell](const auto& enemy) { return enemy->walker.cell == cell; });
}

bool World::inBattle() const {
    return std::any_of(enemies.begin(), enemies.end(), [](const auto& enemy) { return !enemy->calm(); });
}

bool World::levelDone() const {
    return dungeon.gems.empty() && hero.walker.arrived() && hero.walker.cell == dungeon.stairs;
}

} // namespace demo
