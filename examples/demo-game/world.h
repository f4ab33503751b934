// The game's rules: a hero who collects gems among slimes, to open the stairs to the next level.
#pragma once

#include "common/random.h"
#include "enemy.h"
#include "session.h"

namespace demo {

constexpr int kFullHealth = 5;
constexpr int kLastLevel = 99;

inline std::string levelName(int level) {
    return "level" + std::to_string(level);
}

struct Hero {
    Walker walker;
    int health = kFullHealth;
    int gems = 0;
    int potions = 1;
    int slimesBeaten = 0;
    /// Seconds left of the sword's swing, and of being safe after a bite.
    double swing = 0;
    double dazed = 0;
};

class World {
public:
    World(const Session& run, const statescope::Machine& shownBy);

    void newGame(int firstLevel);
    void enter(Dungeon map);
    /// Removes the enemies, which closes their machines.
    void leave() { enemies.clear(); }

    void walk(example::Key arrow);
    /// Whether a swing began.
    bool swingSword();
    /// Whether one was drunk.
    bool drinkPotion();
    void hurtHero();
    void simulate(double seconds);

    bool isFree(Cell cell) const;
    bool inBattle() const;
    bool levelDone() const;

    const Session& session;
    /// The enemies' machines live inside its state Gameplay.
    const statescope::Machine& screens;
    example::Random random;
    bool hard = false;
    int level = 1;
    Dungeon dungeon;
    Hero hero;
    std::vector<std::unique_ptr<Enemy>> enemies;

private:
    void spawn(Cell nest);
    void beat(const Enemy& enemy);

    /// A step that was asked for while the previous one was under way.
    std::optional<example::Key> m_nextStep;
    double m_sinceSpawn = 0;
    int m_spawned = 0;
    /// Nothing ever sets it. Volatile, so that an optimiser leaves the crash in.
    volatile Cell* volatile m_loot = nullptr;
};

} // namespace demo
