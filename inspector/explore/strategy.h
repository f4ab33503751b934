// Chooses the explorer's next action from what its earlier ones did. It knows nothing of the time, so the
// same seed and the same outcomes give the same choices.
#pragma once

#include "explore/actions.h"

#include <array>
#include <map>
#include <random>
#include <set>

namespace inspector {

/// Where a game is: the top states of its machines.
using Situation = std::vector<std::string>;

class Strategy {
public:
    explicit Strategy(uint64_t seed) : m_random(seed), m_overall(allActions().size()) {}

    void beginRun(const Situation& situation);
    /// Into allActions(); nothing if the game is better started anew.
    std::optional<size_t> choose();
    /// The chosen action has led there.
    void arrive(const Situation& situation);
    /// The chosen action has ended the game.
    void end();

private:
    struct Tally {
        int tries = 0;
        int endings = 0;
        /// By node, for the tries that led elsewhere.
        std::map<size_t, int> outcomes;
    };
    /// What some first tries have brought: 1 for a new state, and less for a new way to a known one.
    struct Yield {
        int tries = 0;
        double gain = 0;

        /// The `prior` counts as that many tries.
        double rate(double prior, double weight) const { return (gain + prior * weight) / (tries + weight); }
    };
    using GroupYields = std::array<Yield, Action::GroupCount>;
    struct Node {
        std::vector<Tally> actions{allActions().size()};
        GroupYields groups;
        /// Where its actions have led.
        std::set<size_t> neighbours;
        /// It has a state that no node before it had.
        bool hasNewState = false;
        /// Those of its actions that have led elsewhere.
        std::set<size_t> exits;
        /// promiseOf() it, as of its last try or a little later.
        double promise = 0;
        int tries = 0;
    };
    struct Route {
        double cost = 0;
        size_t firstAction = 0;
    };

    size_t nodeOf(const Situation& situation);
    /// What trying it is expected to bring, for the frames that it takes.
    double weightOf(const Node& node, size_t action) const;
    double promiseOf(const Node& node) const;
    /// By node, for those that known actions lead to.
    std::map<size_t, Route> routesFrom(size_t start) const;
    /// The best node to go to, and what it is worth from there.
    std::pair<size_t, double> bestTarget(const std::map<size_t, Route>& routes) const;
    size_t drawAction(const Node& node);

    std::mt19937_64 m_random;
    /// Over all nodes: by action, and by group.
    std::vector<Yield> m_overall;
    GroupYields m_groups;
    std::vector<Node> m_nodes;
    std::map<Situation, size_t> m_bySituation;
    std::set<std::string> m_states;

    size_t m_start = 0;
    size_t m_at = 0;
    size_t m_action = 0;
    /// The node and the action by which it came here.
    std::optional<std::pair<size_t, size_t>> m_cameBy;
    size_t m_choices = 0;
    int m_triesHere = 0;
    /// Since the run began or found a new node.
    int m_triesInVain = 0;
};

} // namespace inspector
