#include "history/graph.h"

#include "history/queries.h"
#include "history/subgraph.h"
#include "history/triggers.h"

#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace inspector {
namespace {

/// Calls `visit` with each of the machine's transitions from `first` to before `end`, in order.
template <class Visitor>
void forEachTransition(const History& history, const Machine& machine, Index first, Index end,
                       Visitor visit) {
    // Few machines can have so large a share, and for those looking at every transition is quickest.
    if (machine.transitions >= history.transitions().size() / 8) {
        for (Index t = first; t < end; ++t) {
            if (&history.machine(machineOf(history, t)) == &machine)
                visit(t);
        }
        return;
    }
    std::vector<Index> found;
    for (const Index instance : machine.instances) {
        const SharedVector<Index>& own = history.instance(instance).transitions;
        for (Index i = own.countWhile([&](Index t) { return t < first; }); i < own.size() && own[i] < end;
             ++i)
            found.push_back(own[i]);
    }
    std::ranges::sort(found);
    std::ranges::for_each(found, visit);
}

/// Adds histories up, by the names of their states.
class GraphSum {
public:
    GraphSum(std::string_view machine, const GraphFilter& filter) : m_filter(filter) {
        m_graph.machine = machine;
    }

    void add(const History& history, const Machine& machine) {
        if (++m_graph.runs == 1)
            m_graph.shape = machine.shape;
        if (!m_graph.homeMachine && machine.home.machine != kNone) {
            m_graph.homeMachine = history.machine(machine.home.machine).name;
            m_graph.homeState = machine.home.state;
        }
        m_graph.clock = std::min(m_graph.clock, history.clock);
        m_graph.instances += machine.instancesOpened;
        m_history = &history;
        m_nodeOf.assign(machine.states.size(), kNone);
        for (const Index index : machine.states)
            addOutermostFirst(index);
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
        keepEdges(m_graph, [&](const GraphEdge& edge) { return edge.count >= m_filter.minCount; });
        completeNodes(m_graph);
        m_extras.resize(m_graph.nodes.size());
        keepNodes(m_graph, chosenNodes());
        return std::move(m_graph);
    }

private:
    struct Extra {
        /// The run and the visit that first reached it.
        std::pair<Index, Index> playOrder{kNone, kNone};
        State::Cost activation;
        State::Cost frames;
    };

    /// A path that was declared before its machine's shape is older than its parents.
    void addOutermostFirst(Index index) {
        const State& state = m_history->state(index);
        if (m_nodeOf[state.number] != kNone || (!state.declared && state.visits == 0))
            return;
        if (state.parent != kNone)
            addOutermostFirst(state.parent);
        m_nodeOf[state.number] = addState(state);
    }

    Index addState(const State& state) {
        const auto [found, isNew] = m_nodes.try_emplace(state.name, m_graph.nodes.size());
        if (isNew) {
            m_graph.nodes.push_back({state.name});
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

    GraphNode& nodeOf(Index state) { return m_graph.nodes[node(state)]; }

    void addStay(Index state, int64_t totalNs, int64_t longestNs) {
        addNs(nodeOf(state).totalNs, totalNs);
        nodeOf(state).longestNs = std::max(nodeOf(state).longestNs, longestNs);
    }

    Index node(Index state) const {
        return state == kNone ? kNone : m_nodeOf[m_history->state(state).number];
    }

    /// Returns its place in the graph.
    Index addEdge(const EdgeTally& tally) {
        const EdgeKey& key = tally.key;
        const auto [found, isNew] = m_edges.try_emplace({node(key.from), node(key.to), key.kind, key.forced},
                                                        m_graph.edges.size(), m_graph.runs);
        if (isNew)
            m_graph.edges.push_back({node(key.from), node(key.to), key.kind, key.forced, 0, tally.first});
        GraphEdge& edge = m_graph.edges[found->second.first];
        edge.count += tally.count;
        if (found->second.second == m_graph.runs)
            edge.last = tally.last;
        const auto index = static_cast<Index>(found->second.first);
        if (const Trigger& given = tally.trigger; given.source != Trigger::Source::None) {
            const uint64_t count = m_triggers[{index, given.source, given.text}] += given.count;
            if (std::pair(given.source, count) > std::pair(edge.trigger.source, edge.trigger.count))
                edge.trigger = {given.source, given.text, count};
        }
        return index;
    }

    void addEntry(const Entry& entry, Index edge, uint64_t count) {
        const auto [found, isNew] =
            m_entries.try_emplace({node(entry.from), node(entry.to), edge}, m_graph.entries.size());
        if (isNew)
            m_graph.entries.push_back({node(entry.from), node(entry.to), 0, edge});
        m_graph.entries[found->second].count += count;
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
        std::vector<Index> taken;
        for (Index edge = 0; edge < machine.edges.size(); ++edge) {
            if (machine.edges[edge].count > 0)
                taken.push_back(edge);
        }
        std::ranges::stable_sort(taken, {}, [&](Index edge) { return machine.edges[edge].first; });
        std::vector<Index> placeOf(machine.edges.size(), kNone);
        for (const Index index : taken) {
            const EdgeTally& edge = machine.edges[index];
            placeOf[index] = addEdge(edge);
            if (edge.entering > 0)
                addEntry({edge.key.from, edge.key.to}, placeOf[index], edge.entering);
        }
        for (const EntryTally& entry : machine.entries)
            addEntry(entry, placeOf[entry.edge], entry.count);
        addEnding(history, machine);
    }

    void addRange(const History& history, const Machine& machine, int64_t fromNs, int64_t toNs) {
        const Index end = momentAt(history, toNs).position;
        forEachTransition(history, machine, momentAt(history, fromNs - 1).position, end, [&](Index t) {
            ++m_graph.transitions;
            if (history.transition(t).emptiesBriefly)
                return;
            Index edge = kNone;
            for (const EdgeKey& key : edgesOf(history, t))
                edge = addEdge({key, 1, t, t, 0, triggerOf(history, t)});
            if (machine.shape == Shape::Stack) {
                for (const Entry& entry : entriesOf(history, t))
                    addEntry(entry, edge, 1);
            }
        });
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
        if (history.ending == Ending::Running || machine.instances.empty() || machine.shape == Shape::Set)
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
        const std::vector<bool> chosen = nodesChosenBy(m_graph, m_filter);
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

    const GraphFilter& m_filter;
    Graph m_graph;
    /// By node.
    std::vector<Extra> m_extras;
    std::unordered_map<std::string, Index> m_nodes;
    /// The edge, and the run that first took it.
    std::map<std::tuple<Index, Index, TransitionKind, bool>, std::pair<size_t, Index>> m_edges;
    /// The history being added, and the nodes of its states by State::number.
    const History* m_history = nullptr;
    std::vector<Index> m_nodeOf;
    std::map<std::tuple<Index, Index, Index>, size_t> m_entries;
    /// How often each edge had each trigger.
    std::map<std::tuple<Index, Trigger::Source, std::string>, uint64_t> m_triggers;
};

} // namespace

Index Graph::findNode(std::string_view name) const {
    const auto found = std::ranges::find(nodes, name, &GraphNode::name);
    return found == nodes.end() ? kNone : static_cast<Index>(found - nodes.begin());
}

void completeNodes(Graph& graph) {
    std::unordered_map<std::string, Index> places;
    for (Index node = 0; node < graph.nodes.size() && graph.shape == Shape::Nested; ++node)
        places.emplace(graph.nodes[node].name, node);
    ShortNames shortNames(graph.shape);
    for (Index node = 0; node < graph.nodes.size(); ++node) {
        shortNames.add(graph.nodes[node].name, node);
        const auto path = graph.shape == Shape::Nested ? parentPath(graph.nodes[node].name) : std::nullopt;
        graph.nodes[node].parent = path ? places.try_emplace(*path, graph.nodes.size()).first->second : kNone;
        if (path && graph.nodes[node].parent == graph.nodes.size())
            graph.nodes.push_back({*path});
    }
    for (GraphNode& node : graph.nodes) {
        node.shortName = shortNames.of(node.name);
        node.colour = colourOf(node.name, graph.shape);
    }
}

std::vector<std::string> machineNames(const std::vector<HistoryPtr>& histories) {
    std::vector<std::string> names;
    std::unordered_set<std::string> seen;
    for (const HistoryPtr& history : histories) {
        // A machine's index depends on when its declarations were read, and so on when a client attached.
        std::multimap<Index, std::string> byOpening;
        for (const Machine& machine : history->machines())
            byOpening.emplace(machine.instances.empty() ? kNone : machine.instances[0], machine.name);
        for (const auto& [instance, name] : byOpening) {
            if (seen.insert(name).second)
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
