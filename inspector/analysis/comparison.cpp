#include "analysis/comparison.h"

#include "history/queries.h"
#include "history/subgraph.h"

#include <map>
#include <set>
#include <tuple>

namespace inspector {
namespace {

auto keyOf(const GraphEdge& edge) {
    return std::tuple(edge.from, edge.to, edge.kind, edge.forced);
}

/// Whether the second run began at a state that the first had to get to, as after a forced start.
bool beginsLater(const Graph& first, const Graph& second) {
    if (first.edges.empty() || second.edges.empty())
        return false;
    const Index start = first.findNode(second.nodes[0].name);
    const Index firstStart = second.findNode(first.nodes[0].name);
    return start != kNone && start > 0 && first.nodes[start].visits > 0 &&
           (second.edges[0].forced || firstStart == kNone || second.nodes[firstStart].visits == 0);
}

/// Puts the `leading` nodes before the others that were visited.
void reorder(Graph& graph, std::vector<Index> leading) {
    std::erase_if(leading, [&](Index node) { return graph.nodes[node].visits == 0; });
    std::vector<bool> leads(graph.nodes.size());
    for (const Index node : leading)
        leads[node] = true;
    for (const bool visited : {true, false}) {
        for (Index node = 0; node < graph.nodes.size(); ++node) {
            if (!leads[node] && (graph.nodes[node].visits > 0) == visited)
                leading.push_back(node);
        }
    }
    keepNodes(graph, leading);
}

Graph overlaid(const Graph& first, Graph graph) {
    const bool firstLeads = beginsLater(first, graph);
    std::map<std::string, Index> nodes;
    for (Index index = 0; index < graph.nodes.size(); ++index) {
        GraphNode& node = graph.nodes[index];
        nodes[node.name] = index;
        node.status = node.visits > 0 ? GraphStatus::Gained : GraphStatus::Plain;
    }
    std::vector<Index> moved;
    for (const GraphNode& old : first.nodes) {
        const auto [found, isNew] = nodes.try_emplace(old.name, graph.nodes.size());
        if (isNew)
            graph.nodes.push_back({old.name});
        GraphNode& node = graph.nodes[moved.emplace_back(found->second)];
        if (old.visits > 0 && node.visits > 0) {
            node.status = GraphStatus::Plain;
        } else if (old.visits > 0) {
            node = old;
            node.status = GraphStatus::Lost;
        }
    }

    std::map<decltype(keyOf({})), size_t> edges;
    for (size_t index = 0; index < graph.edges.size(); ++index) {
        edges[keyOf(graph.edges[index])] = index;
        graph.edges[index].status = GraphStatus::Gained;
    }
    std::vector<Index> lostAt;
    for (const GraphEdge& old : first.edges) {
        GraphEdge edge{old.from == kNone ? kNone : moved[old.from], old.to == kNone ? kNone : moved[old.to],
                       old.kind, old.forced, old.count};
        edge.status = GraphStatus::Lost;
        edge.trigger = old.trigger;
        if (const auto found = edges.find(keyOf(edge)); found != edges.end()) {
            graph.edges[found->second].status = GraphStatus::Plain;
            lostAt.push_back(kNone);
        } else {
            lostAt.push_back(graph.edges.size());
            graph.edges.push_back(edge);
        }
    }
    for (const GraphEntry& old : first.entries) {
        if (lostAt[old.edge] != kNone)
            graph.entries.push_back(
                {old.from == kNone ? kNone : moved[old.from], moved[old.to], old.count, lostAt[old.edge]});
    }
    if (graph.runs == 0)
        graph.shape = first.shape;
    reorder(graph, firstLeads ? moved : std::vector<Index>());
    completeNodes(graph);
    return graph;
}

/// Reads one instance's transitions as the graph sees them: emptying and refilling is one step.
class StepReader {
public:
    StepReader(const History& history, SharedVector<Index> transitions)
        : m_history(history), m_own(std::move(transitions)) {}

    Index taken() const { return m_next; }

    /// kNone at the end.
    Index next() {
        m_next += m_next < m_own.size() && m_history.transition(m_own[m_next]).emptiesBriefly;
        return m_next < m_own.size() ? m_own[m_next++] : kNone;
    }

    auto stepOf(Index transition) const {
        const EdgeKey edge = edgeOf(m_history, transition);
        const Transition& made = m_history.transition(transition);
        std::vector<std::string> names = namesOf(m_history, made.after);
        if (m_history.machineOfInstance(made.instance).shape == Shape::Set)
            std::ranges::sort(names);
        return std::tuple(edge.kind, edge.forced, std::move(names));
    }

private:
    const History& m_history;
    SharedVector<Index> m_own;
    Index m_next = 0;
};

SharedVector<Index> instancesOf(const History& history, std::string_view machine) {
    const Index found = findMachine(history, machine);
    return found == kNone ? SharedVector<Index>() : history.machine(found).instances;
}

/// Empty if an instance has none.
std::set<std::string> labelsOf(const History& history, std::string_view machine) {
    std::set<std::string> labels;
    for (const Index instance : instancesOf(history, machine))
        labels.insert(history.instance(instance).label);
    return labels.contains("") ? std::set<std::string>() : labels;
}

std::optional<Divergence> divergenceOf(const History& first, const History& second,
                                       std::string_view machine) {
    // Labels pair instances whatever their order, unless the runs differ in them, as addresses would. A label
    // or an ordinal may be used again, and then its uses are paired in order.
    const std::set<std::string> labels = labelsOf(first, machine);
    const bool byLabel = !labels.empty() && labels == labelsOf(second, machine);
    using Name = std::pair<uint32_t, std::string>;
    struct Pair {
        std::array<SharedVector<Index>, 2> transitions;
        uint32_t ordinal = 0;
    };
    std::map<std::pair<Name, Index>, Pair> pairs;
    for (const int side : {0, 1}) {
        const History& history = side == 0 ? first : second;
        std::map<Name, Index> turns;
        for (const Index index : instancesOf(history, machine)) {
            const Instance& instance = history.instance(index);
            const Name name = byLabel ? Name(0, instance.label) : Name(instance.ordinal, "");
            Pair& pair = pairs[{name, turns[name]++}];
            pair.transitions[side] = instance.transitions;
            pair.ordinal = instance.ordinal;
        }
    }
    std::optional<Divergence> earliest;
    for (const auto& [key, pair] : pairs) {
        StepReader a(first, pair.transitions[0]);
        StepReader b(second, pair.transitions[1]);
        Divergence divergence{.instanceOrdinal = pair.ordinal, .label = key.first.second};
        do {
            divergence.shared = a.taken();
            divergence.first = a.next();
            divergence.second = b.next();
        } while (divergence.first != kNone && divergence.second != kNone &&
                 a.stepOf(divergence.first) == b.stepOf(divergence.second));
        const Index position = std::min(divergence.first, divergence.second);
        if (position != kNone && (!earliest || position < std::min(earliest->first, earliest->second)))
            earliest = divergence;
    }
    return earliest;
}

} // namespace

bool MachineComparison::differs() const {
    const auto isOneSided = [](const GraphEdge& edge) { return edge.status != GraphStatus::Plain; };
    return divergence || std::ranges::any_of(graph.edges, isOneSided);
}

std::vector<MachineComparison> compareRuns(const HistoryPtr& first, const HistoryPtr& second) {
    std::vector<MachineComparison> machines;
    for (const std::string& name : machineNames({first, second}))
        machines.push_back({overlaid(buildGraph({first}, name), buildGraph({second}, name)),
                            divergenceOf(*first, *second, name)});
    return machines;
}

} // namespace inspector
