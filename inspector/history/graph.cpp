#include "history/graph.h"

#include "history/queries.h"

#include <map>
#include <tuple>
#include <unordered_map>

namespace inspector {
namespace {

/// Adds histories up, by the names of their states.
class GraphSum {
public:
    GraphSum(std::string_view machine, const GraphFilter& filter) : m_filter(filter) {
        m_graph.machine = machine;
    }

    void add(const History& history, const Machine& machine) {
        ++m_graph.runs;
        m_graph.clock = std::min(m_graph.clock, history.clock);
        m_graph.instances += machine.instancesOpened;
        m_nodeOf.assign(history.states().size(), kNone);
        for (const Index index : machine.states) {
            const State& state = history.state(index);
            if (state.declared || state.visits > 0)
                m_nodeOf[index] = addState(state);
        }
        if (m_filter.fromNs || m_filter.toNs)
            addRange(history, machine, m_filter.fromNs.value_or(0), m_filter.toNs.value_or(kMaxNs));
        else
            addWhole(history, machine);
    }

    Graph finish() {
        for (size_t node = 0; node < m_graph.nodes.size(); ++node) {
            const Extra& extra = m_extras[node];
            const State::Cost& cost = extra.activation.count ? extra.activation : extra.frames;
            if (cost.count > 0)
                m_graph.nodes[node].enterCostNs = cost.totalNs / cost.count;
        }
        std::erase_if(m_graph.edges, [&](const GraphEdge& edge) { return edge.count < m_filter.minCount; });
        keepNodes(chosenNodes());
        return std::move(m_graph);
    }

private:
    struct Extra {
        /// The run and the visit that first reached it.
        std::pair<Index, Index> playOrder{kNone, kNone};
        State::Cost activation;
        State::Cost frames;
    };

    Index addState(const State& state) {
        const auto [found, isNew] = m_nodes.try_emplace(state.name, m_graph.nodes.size());
        if (isNew) {
            const Index colour = m_graph.runs == 1 ? state.colour : m_nextColour;
            m_nextColour = std::max(m_nextColour, colour + 1);
            m_graph.nodes.push_back({state.name, colour});
            m_extras.emplace_back();
        }
        Extra& extra = m_extras[found->second];
        if (state.firstVisit != kNone)
            extra.playOrder = std::min(extra.playOrder, {m_graph.runs, state.firstVisit});
        for (auto [sum, cost] :
             {std::pair(&extra.activation, state.activation), {&extra.frames, state.enteringFrames}}) {
            addNs(sum->totalNs, cost.totalNs);
            sum->count += cost.count;
        }
        if (state.picture)
            m_graph.nodes[found->second].picture = state.picture;
        return found->second;
    }

    GraphNode& nodeOf(Index state) { return m_graph.nodes[m_nodeOf[state]]; }

    void addStay(Index state, int64_t totalNs, int64_t longestNs) {
        addNs(nodeOf(state).totalNs, totalNs);
        nodeOf(state).longestNs = std::max(nodeOf(state).longestNs, longestNs);
    }

    void addEdge(const EdgeTally& tally) {
        const auto node = [&](Index state) { return state == kNone ? kNone : m_nodeOf[state]; };
        const EdgeKey& key = tally.key;
        const auto [found, isNew] = m_edges.try_emplace({node(key.from), node(key.to), key.kind, key.forced},
                                                        m_graph.edges.size(), m_graph.runs);
        if (isNew)
            m_graph.edges.push_back({node(key.from), node(key.to), key.kind, key.forced, 0, tally.first});
        GraphEdge& edge = m_graph.edges[found->second.first];
        edge.count += tally.count;
        if (found->second.second == m_graph.runs)
            edge.last = tally.last;
    }

    void addWhole(const History& history, const Machine& machine) {
        m_graph.transitions += machine.transitions;
        for (const Index index : machine.states) {
            if (const State& state = history.state(index); state.visits > 0) {
                nodeOf(index).visits += state.visits;
                addStay(index, state.totalNs, state.longestNs);
            }
        }
        for (const Index index : machine.instances) {
            const Instance& instance = history.instance(index);
            for (Index layer = instance.open ? instance.top : kNone; layer != kNone;
                 layer = history.layer(layer).below) {
                const int64_t stayNs =
                    history.now.timeNs - beginOf(history, history.layer(layer).visit).timeNs;
                addStay(stateOf(history, layer), stayNs, stayNs);
            }
        }
        std::vector<EdgeTally> taken;
        for (const EdgeTally& edge : machine.edges) {
            if (edge.count > 0)
                taken.push_back(edge);
        }
        std::ranges::sort(taken, {}, &EdgeTally::first);
        for (const EdgeTally& edge : taken)
            addEdge(edge);
        addEnding(history, machine);
    }

    void addRange(const History& history, const Machine& machine, int64_t fromNs, int64_t toNs) {
        const Index end = momentAt(history, toNs).position;
        for (Index t = momentAt(history, fromNs - 1).position; t < end; ++t) {
            if (&history.machine(machineOf(history, t)) != &machine)
                continue;
            ++m_graph.transitions;
            if (!history.transition(t).emptiesBriefly)
                addEdge({edgeOf(history, t), 1, t, t});
        }
        for (const Index instance : machine.instances) {
            std::vector<Index> visits;
            for (const Bar& bar : barsBetween(history, instance, fromNs, toNs, 0))
                visits.push_back(bar.visit);
            std::ranges::sort(visits);
            visits.erase(std::unique(visits.begin(), visits.end()), visits.end());
            for (const Index visit : visits) {
                const int64_t endNs = endOf(history, visit).value_or(history.now).timeNs;
                const int64_t stayNs =
                    std::min(endNs, toNs) - std::max(beginOf(history, visit).timeNs, fromNs);
                if (stayNs >= 0) {
                    ++nodeOf(history.visit(visit).state).visits;
                    addStay(history.visit(visit).state, stayNs, stayNs);
                }
            }
        }
        if (fromNs <= history.now.timeNs && history.now.timeNs <= toNs)
            addEnding(history, machine);
    }

    /// A game that empties its stack in order to quit ended in the state that it emptied it from.
    void addEnding(const History& history, const Machine& machine) {
        if (history.ending == Ending::Running || machine.instances.empty())
            return;
        const Instance& instance =
            history.instance(mainInstance(history, history.instance(machine.instances[0]).machine));
        Index top = instance.top;
        if (top == kNone && !instance.transitions.empty())
            top = history.transition(instance.transitions.back()).before;
        if (top != kNone)
            ++nodeOf(stateOf(history, top)).endedHere;
    }

    /// The nodes that the filter leaves, in play order.
    std::vector<Index> chosenNodes() const {
        const size_t count = m_graph.nodes.size();
        std::vector<bool> chosen(count, !m_filter.around && m_filter.minCount <= 1);
        if (const auto centre = m_filter.around ? m_nodes.find(*m_filter.around) : m_nodes.end();
            centre != m_nodes.end())
            chosen[centre->second] = true;
        for (int step = 0; step < (m_filter.around ? m_filter.radius : 1); ++step) {
            const std::vector<bool> reached = chosen;
            const auto isReached = [&](Index node) {
                return !m_filter.around || (node != kNone && reached[node]);
            };
            for (const GraphEdge& edge : m_graph.edges) {
                for (const Index end : {edge.from, edge.to}) {
                    if (end != kNone && (isReached(edge.from) || isReached(edge.to)))
                        chosen[end] = true;
                }
            }
            if (chosen == reached)
                break;
        }
        std::vector<Index> nodes;
        for (Index node = 0; node < count; ++node) {
            // A state that was visited, but not in the chosen time, must not pass for one never visited.
            const bool outsideRange =
                m_graph.nodes[node].visits == 0 && m_extras[node].playOrder.first != kNone;
            if (chosen[node] && !outsideRange)
                nodes.push_back(node);
        }
        std::ranges::stable_sort(nodes, {}, [&](Index node) { return m_extras[node].playOrder; });
        return nodes;
    }

    void keepNodes(const std::vector<Index>& kept) {
        std::vector<Index> moved(m_graph.nodes.size(), kNone);
        std::vector<GraphNode> nodes;
        for (const Index node : kept) {
            moved[node] = nodes.size();
            nodes.push_back(std::move(m_graph.nodes[node]));
        }
        m_graph.nodes = std::move(nodes);
        const auto isGone = [&](Index node) { return node != kNone && moved[node] == kNone; };
        std::erase_if(m_graph.edges,
                      [&](const GraphEdge& edge) { return isGone(edge.from) || isGone(edge.to); });
        for (GraphEdge& edge : m_graph.edges) {
            for (Index* end : {&edge.from, &edge.to})
                *end = *end == kNone ? kNone : moved[*end];
        }
    }

    const GraphFilter& m_filter;
    Graph m_graph;
    /// By node.
    std::vector<Extra> m_extras;
    std::unordered_map<std::string, Index> m_nodes;
    /// The edge, and the run that first took it.
    std::map<std::tuple<Index, Index, TransitionKind, bool>, std::pair<size_t, Index>> m_edges;
    /// By state of the history being added.
    std::vector<Index> m_nodeOf;
    Index m_nextColour = 0;
};

} // namespace

Index Graph::findNode(std::string_view name) const {
    const auto found = std::ranges::find(nodes, name, &GraphNode::name);
    return found == nodes.end() ? kNone : static_cast<Index>(found - nodes.begin());
}

std::vector<std::string> machineNames(const std::vector<HistoryPtr>& histories) {
    std::vector<std::string> names;
    for (const HistoryPtr& history : histories) {
        // A machine's index depends on when its declarations were read, and so on when a client attached.
        std::multimap<Index, std::string> byOpening;
        for (const Machine& machine : history->machines())
            byOpening.emplace(machine.instances.empty() ? kNone : machine.instances[0], machine.name);
        for (const auto& [instance, name] : byOpening) {
            if (std::ranges::find(names, name) == names.end())
                names.push_back(name);
        }
    }
    return names;
}

Graph buildGraph(const std::vector<HistoryPtr>& histories, std::string_view machine,
                 const GraphFilter& filter) {
    GraphSum sum(machine, filter);
    for (const HistoryPtr& history : histories) {
        if (const Index found = findMachine(*history, machine); found != kNone)
            sum.add(*history, history->machine(found));
    }
    return sum.finish();
}

} // namespace inspector
