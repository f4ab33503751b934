#include "explore/strategy.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace inspector {
namespace {

/// What one step of a route takes off a target's worth.
constexpr double kStepCost = 0.06;
/// Starting anew costs as much as this many steps.
constexpr double kRelaunchSteps = 60;
/// Before that many tries in vain, a run is not given up; after this many, it is in any case.
constexpr int kLeastPatience = 120;
constexpr int kMostPatience = 1500;
/// A game that fades out as it quits ends within this many actions of the one that made it quit.
constexpr int kFadingTries = 3;

/// The better actions are drawn much more often, or the many poor ones would crowd them out.
double oddsOf(double weight) {
    return weight * weight * weight;
}

} // namespace

size_t Strategy::nodeOf(const Situation& situation) {
    const auto [known, isNew] = m_bySituation.try_emplace(situation, m_nodes.size());
    if (isNew) {
        Node& node = m_nodes.emplace_back();
        for (const std::string& state : situation)
            node.hasNewState = m_states.insert(state).second || node.hasNewState;
        node.promise = promiseOf(node);
        m_triesInVain = node.hasNewState ? 0 : m_triesInVain;
    }
    return known->second;
}

void Strategy::beginRun(const Situation& situation) {
    m_at = m_start = nodeOf(situation);
    m_cameBy.reset();
    m_triesHere = m_triesInVain = 0;
}

double Strategy::weightOf(const Node& node, size_t action) const {
    // What any action costs in frames, for waiting and for coming back.
    constexpr double kOverheadFrames = 30;
    const Action& tried = allActions()[action];
    const Tally& tally = node.actions[action];
    // Each level learns from the one above: the group in this game, the action in this game, the group here.
    const double group = m_groups[tried.group].rate(priorOf(tried.group), 30);
    const double overall = m_overall[action].rate(group, 6);
    const double here = node.groups[tried.group].rate(group, 0.6 / group) / group;
    const double worn = 1 + 6.0 * tally.tries * tally.tries;
    return overall * here / worn * (tally.endings > 0 ? 0.01 : 1) * kOverheadFrames /
           (kOverheadFrames + static_cast<double>(framesOf(tried.moves)));
}

/// What the next action drawn there is expected to bring.
double Strategy::promiseOf(const Node& node) const {
    double sum = 0;
    double weighted = 0;
    for (size_t action = 0; action < node.actions.size(); ++action) {
        const double weight = weightOf(node, action);
        sum += oddsOf(weight);
        weighted += oddsOf(weight) * weight;
    }
    // A known menu over another screen mostly leads where it did before.
    return weighted / sum * (node.hasNewState ? 1 : 0.4);
}

std::map<size_t, Strategy::Route> Strategy::routesFrom(size_t start) const {
    std::map<size_t, Route> routes{{start, {}}};
    std::priority_queue<std::pair<double, size_t>> open;
    for (open.emplace(0, start); !open.empty();) {
        const size_t from = open.top().second;
        const Route route = routes.at(from);
        const bool isOutdated = -open.top().first > route.cost;
        open.pop();
        if (isOutdated)
            continue;
        for (const size_t action : m_nodes[from].exits) {
            const Tally& tally = m_nodes[from].actions[action];
            for (const auto& [to, count] : tally.outcomes) {
                const double odds = static_cast<double>(tally.tries) / count;
                const Route next{route.cost + odds * odds + tally.endings * kRelaunchSteps,
                                 from == start ? action : route.firstAction};
                if (const auto [known, isNew] = routes.try_emplace(to, next);
                    isNew || next.cost < known->second.cost) {
                    known->second = next;
                    open.emplace(-next.cost, to);
                }
            }
        }
    }
    return routes;
}

std::pair<size_t, double> Strategy::bestTarget(const std::map<size_t, Route>& routes) const {
    std::pair<size_t, double> best{m_at, -1};
    for (const auto& [node, route] : routes) {
        // Going elsewhere must be clearly better, or it would go to and fro.
        const double worth = m_nodes[node].promise / (route.cost == 0 ? 1 : 1.3 + route.cost * kStepCost);
        if (worth > best.second)
            best = {node, worth};
    }
    return best;
}

size_t Strategy::drawAction(const Node& node) {
    // Not by the standard distributions, which differ between libraries.
    std::vector<double> weights;
    double sum = 0;
    for (size_t action = 0; action < node.actions.size(); ++action)
        weights.push_back(sum += oddsOf(weightOf(node, action)));
    const double drawn = static_cast<double>(m_random() >> 11) * 0x1p-53 * sum;
    return std::min<size_t>(std::ranges::upper_bound(weights, drawn) - weights.begin(), weights.size() - 1);
}

std::optional<size_t> Strategy::choose() {
    // What is learned in one node changes the others' promise only slowly, so they take turns.
    for (Node* node : {&m_nodes[m_at], &m_nodes[m_choices++ % m_nodes.size()]})
        node->promise = promiseOf(*node);
    const std::map<size_t, Route> routes = routesFrom(m_at);
    const auto [target, worth] = bestTarget(routes);
    if (m_triesInVain >= kMostPatience ||
        (m_triesInVain >= kLeastPatience &&
         bestTarget(routesFrom(m_start)).second / (1 + kRelaunchSteps * kStepCost) > worth))
        return std::nullopt;
    return m_action = target == m_at ? drawAction(m_nodes[m_at]) : routes.at(target).firstAction;
}

void Strategy::arrive(const Situation& situation) {
    ++m_triesInVain;
    const size_t known = m_nodes.size();
    const size_t next = nodeOf(situation);
    Node& node = m_nodes[m_at];
    Tally& tally = node.actions[m_action];
    const bool isNewWay = next != m_at && node.neighbours.insert(next).second;
    const double gain = next == known ? (m_nodes[next].hasNewState ? 1 : 0.4) : isNewWay ? 0.2 : 0;
    // Walking a known way says nothing new of the action.
    if (const Action::Group group = allActions()[m_action].group; tally.tries++ == 0 || gain > 0) {
        for (Yield* yield : {&m_overall[m_action], &m_groups[group], &node.groups[group]})
            *yield = {yield->tries + 1, yield->gain + gain};
    }
    ++node.tries;
    ++m_triesHere;
    if (next == m_at)
        return;
    ++tally.outcomes[next];
    node.exits.insert(m_action);
    node.promise = promiseOf(node);
    m_cameBy = {std::exchange(m_at, next), m_action};
    m_triesHere = 0;
}

void Strategy::end() {
    Node& node = m_nodes[m_at];
    ++node.actions[m_action].tries;
    ++node.actions[m_action].endings;
    if (m_cameBy && m_triesHere < kFadingTries && node.tries < 2 * kFadingTries)
        ++m_nodes[m_cameBy->first].actions[m_cameBy->second].endings;
}

} // namespace inspector
