// A slime. Each has a nested StateMachine of its own, and the inspector draws them all as one graph, "enemy".
#pragma once

#include "dungeon.h"

#include <statescope/state_machine.hpp>

namespace demo {

class World;

enum class Mood { Rest, Wander, Chase, Attack, Stunned };

class Enemy {
public:
    /// `number` counts this run's enemies, from 1.
    Enemy(World& home, Cell nest, int number);

    void simulate(double seconds);
    void takeBlow();
    Mood mood() const { return m_brain.active()->id(); }
    bool calm() const { return mood() == Mood::Rest || mood() == Mood::Wander; }
    bool defeated() const { return m_health == 0; }

    World& world;
    const int instance;
    Walker walker;
    /// Seconds since it last strolled.
    double boredom = 0;

private:
    statescope::StateMachine<Mood> m_brain{"enemy"};
    int m_health = 2;
};

} // namespace demo
