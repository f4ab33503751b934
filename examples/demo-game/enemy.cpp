// A slime's states: two while it is calm, two while it is hostile, and being stunned.
#include "enemy.h"

#include "world.h"

namespace demo {
namespace {

constexpr int kNoticeDistance = 3;
constexpr int kGiveUpDistance = 6;

class Behaviour : public statescope::MachineState<Mood> {
public:
    explicit Behaviour(Enemy& enemy) : m_enemy(enemy), m_world(enemy.world) {}

    void onActive() override {
        m_elapsed = 0;
        m_world.session.trace("enemy", m_enemy.instance, name());
    }

protected:
    int heroDistance() const { return distance(m_enemy.walker.cell, m_world.hero.walker.cell); }
    void step(example::Key arrow) {
        const Cell next = m_enemy.walker.cell.towards(arrow);
        if (m_world.isFree(next))
            m_enemy.walker.setOff(next);
    }

    Enemy& m_enemy;
    World& m_world;
    double m_elapsed = 0;
};

class Wander : public Behaviour {
public:
    using Behaviour::Behaviour;

    Mood update(double seconds) override {
        if (heroDistance() <= kNoticeDistance)
            return go(Mood::Chase, "saw the hero");
        if ((m_enemy.boredom += seconds) <= 0.9 || !m_enemy.walker.arrived())
            return id();
        m_enemy.boredom = 0.1 * m_world.random.between(0, 4);
        step(kArrows[m_world.random.between(0, 3)]);
        return go(Mood::Wander, "got bored");
    }
};

/// Until its first step.
class Rest : public Wander {
public:
    using Wander::Wander;

    void onActive() override {
        Wander::onActive();
        m_enemy.boredom = 0;
    }
};

class Chase : public Behaviour {
public:
    using Behaviour::Behaviour;

    Mood update(double seconds) override {
        const int giveUp = m_world.session.bug == Bug::Flicker ? kNoticeDistance - 2 : kGiveUpDistance;
        if (heroDistance() > giveUp)
            return go(Mood::Rest, "lost the hero");
        if ((m_elapsed += seconds) < 0.2 || !m_enemy.walker.arrived())
            return id();
        if (heroDistance() <= 1)
            return go(Mood::Attack, "within reach");
        m_elapsed = 0.1;
        if (const auto arrow = m_world.dungeon.firstStep(m_enemy.walker.cell, {m_world.hero.walker.cell}))
            step(*arrow);
        return id();
    }
};

class Attack : public Behaviour {
public:
    using Behaviour::Behaviour;

    Mood update(double seconds) override {
        if ((m_elapsed += seconds) < 0.35)
            return id();
        if (heroDistance() > 1)
            return go(Mood::Chase, "missed");
        m_world.hurtHero();
        return go(Mood::Chase, "bit the hero");
    }
};

class Stunned : public Behaviour {
public:
    using Behaviour::Behaviour;

    Mood update(double seconds) override {
        constexpr auto kDeletedFleeState = static_cast<Mood>(7);
        if (m_world.session.bug == Bug::UnknownId && m_elapsed == 0) {
            m_elapsed += seconds;
            return go(kDeletedFleeState, "flees");
        }
        return (m_elapsed += seconds) < 0.8 ? id() : go(Mood::Chase, "recovered");
    }
};

} // namespace

Enemy::Enemy(World& home, Cell nest, int number) : world(home), instance(number), walker(nest) {
    m_brain.setShape(STATESCOPE_NESTED);
    m_brain.setLabel("Slime_" + std::to_string(number));
    m_brain.setParent(home.screens, "Gameplay");
    m_brain.add<Rest>(Mood::Rest, "Calm/Rest", *this);
    m_brain.add<Wander>(Mood::Wander, "Calm/Wander", *this);
    m_brain.add<Chase>(Mood::Chase, "Hostile/Chase", *this);
    m_brain.add<Attack>(Mood::Attack, "Hostile/Attack", *this);
    m_brain.add<Stunned>(Mood::Stunned, "Stunned", *this);
    m_brain.machine().watch("health", m_health);
    m_brain.switchTo(Mood::Rest, "left its nest");
}

void Enemy::simulate(double seconds) {
    walker.advance(seconds * (world.hard ? 5 : 3));
    m_brain.frame(seconds);
}

void Enemy::takeBlow() {
    m_brain.machine().watch("health", --m_health);
    if (!defeated() && mood() != Mood::Stunned)
        m_brain.switchTo(Mood::Stunned, "hit by the sword");
}

} // namespace demo
