#include "history/state_map.h"

#include <algorithm>

namespace inspector {
namespace {

struct Link {
    GraphEntry way;
    /// Of all the entries that join the same two states and are as usual.
    uint64_t total = 0;
    /// The game went this way by itself.
    bool isUsual = false;
};

std::vector<GraphEntry> waysOf(const Graph& graph) {
    std::vector<GraphEntry> ways = graph.entries;
    std::vector<bool> hasEntry(graph.edges.size());
    for (const GraphEntry& entry : graph.entries)
        hasEntry[entry.edge] = true;
    for (Index i = 0; i < graph.edges.size(); ++i) {
        const GraphEdge& edge = graph.edges[i];
        const bool isPop = edge.kind == TransitionKind::Pop && edge.status != GraphStatus::Expected;
        const bool isUntold = graph.entries.empty() || edge.count == 0 || edge.status == GraphStatus::Lost;
        if (!hasEntry[i] && !isPop && isUntold)
            ways.push_back({edge.from, edge.to, edge.count, i});
    }
    std::erase_if(ways, [](const GraphEntry& way) { return way.to == kNone || way.to == way.from; });
    return ways;
}

class MapMaker {
public:
    explicit MapMaker(const Graph& graph)
        : m_start(graph.nodes.size()), m_links(m_start + 1), m_steps(m_start + 1, kNone),
          m_totals(m_start + 1) {
        m_map.nodes.resize(m_start);
        for (const GraphEntry& way : waysOf(graph)) {
            const GraphEdge& edge = graph.edges[way.edge];
            const bool isUsual = !edge.forced && edge.count > 0 && edge.status != GraphStatus::Lost;
            m_links[way.from == kNone ? m_start : way.from].push_back({way, way.count, isUsual});
        }
    }

    StateMap make() {
        joinLinks();
        reachFrom(m_start);
        // A state that nothing leads to makes a better root than one in the middle of its part.
        for (const bool onlySourceless : {true, false}) {
            for (Index node = 0; node < m_start; ++node) {
                if (m_steps[node] == kNone && (!onlySourceless || m_map.nodes[node].sources == 0))
                    reachFrom(node);
            }
        }
        for (Index node = 0; node < m_start; ++node)
            hang(node);
        for (auto node = m_map.order.rbegin(); node != m_map.order.rend(); ++node) {
            if (const MapNode& below = m_map.nodes[*node]; below.parent != kNone)
                m_map.nodes[below.parent].descendants += below.descendants + 1;
        }
        return std::move(m_map);
    }

private:
    /// Leaves one link between two states, and counts each state's sources.
    void joinLinks() {
        std::vector<Index> placeOf(m_start, kNone);
        for (std::vector<Link>& links : m_links) {
            std::vector<Link> joined;
            for (const Link& link : links) {
                Index& place = placeOf[link.way.to];
                if (place == kNone) {
                    place = joined.size();
                    joined.push_back(link);
                    m_map.nodes[link.way.to].sources += link.way.from != kNone;
                } else if (Link& kept = joined[place]; link.isUsual == kept.isUsual) {
                    kept.total += link.total;
                    kept.way = link.way.count > kept.way.count ? link.way : kept.way;
                } else if (link.isUsual) {
                    kept = link;
                }
            }
            for (const Link& link : joined)
                placeOf[link.way.to] = kNone;
            links = std::move(joined);
        }
    }

    void reachFrom(Index root) {
        std::vector<Index> queue{root};
        m_steps[root] = 0;
        spread(queue, true);
        spread(queue, false);
        m_map.order.insert(m_map.order.end(), queue.begin() + (root == m_start), queue.end());
    }

    /// Breadth first. A state's way in is settled once the queue gets to it.
    void spread(std::vector<Index>& queue, bool onlyUsual) {
        for (size_t next = 0; next < queue.size(); ++next) {
            const Index from = queue[next];
            m_totals[from] = UINT64_MAX;
            for (const Link& link : m_links[from]) {
                const Index to = link.way.to;
                const bool isNew = m_steps[to] == kNone;
                const bool isBetter = m_steps[to] == m_steps[from] + 1 && link.total > m_totals[to];
                if ((onlyUsual && !link.isUsual) || !(isNew || isBetter))
                    continue;
                if (isNew)
                    queue.push_back(to);
                m_steps[to] = m_steps[from] + 1;
                m_totals[to] = link.total;
                m_map.nodes[to].way = link.way;
            }
        }
    }

    void hang(Index index) {
        MapNode& node = m_map.nodes[index];
        const bool isStart = node.way.edge != kNone && node.way.from == kNone;
        node.otherWays = node.sources - (node.way.from != kNone);
        node.isHub = !isStart && node.sources >= kHubSources;
        node.parent = node.isHub ? kNone : node.way.from;
        if (node.parent != kNone)
            m_map.nodes[node.parent].children.push_back(index);
        else if (node.isHub)
            m_map.hubs.push_back(index);
        else
            (isStart ? m_map.starts : m_map.unreached).push_back(index);
    }

    /// The empty stack, as a node after the graph's.
    Index m_start;
    /// By node: the links that leave it, how far it is from its root, and the total of its way in.
    std::vector<std::vector<Link>> m_links;
    std::vector<Index> m_steps;
    std::vector<uint64_t> m_totals;
    StateMap m_map;
};

} // namespace

StateMap makeStateMap(const Graph& graph) {
    return MapMaker(graph).make();
}

} // namespace inspector
