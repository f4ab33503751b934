#include "analysis/comparison.h"

#include "history/queries.h"

#include <map>
#include <tuple>

namespace inspector {
namespace {

auto keyOf(const GraphEdge& edge) {
    return std::tuple(edge.from, edge.to, edge.kind, edge.forced);
}

Graph overlaid(const Graph& first, Graph graph) {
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
        return std::tuple(edge.kind, edge.forced, namesOf(m_history, m_history.transition(transition).after));
    }

private:
    const History& m_history;
    SharedVector<Index> m_own;
    Index m_next = 0;
};

std::optional<Divergence> divergenceOf(const History& first, const History& second,
                                       std::string_view machine) {
    // Instances are paired by ordinal. Text may use an ordinal again, and then its uses are paired in order.
    std::map<std::pair<uint32_t, Index>, std::array<SharedVector<Index>, 2>> pairs;
    for (const int side : {0, 1}) {
        const History& history = side == 0 ? first : second;
        const Index found = findMachine(history, machine);
        std::map<uint32_t, Index> turns;
        for (const Index instance :
             found == kNone ? SharedVector<Index>() : history.machine(found).instances) {
            const uint32_t ordinal = history.instance(instance).ordinal;
            pairs[{ordinal, turns[ordinal]++}][side] = history.instance(instance).transitions;
        }
    }
    std::optional<Divergence> earliest;
    for (const auto& [key, transitions] : pairs) {
        StepReader a(first, transitions[0]);
        StepReader b(second, transitions[1]);
        Divergence divergence{key.first};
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
