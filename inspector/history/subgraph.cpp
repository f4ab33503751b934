#include "history/subgraph.h"

#include <algorithm>

namespace inspector {

void keepNodes(Graph& graph, const std::vector<Index>& kept) {
    std::vector<Index> moved(graph.nodes.size(), kNone);
    std::vector<GraphNode> nodes;
    for (const Index node : kept) {
        moved[node] = nodes.size();
        nodes.push_back(std::move(graph.nodes[node]));
    }
    graph.nodes = std::move(nodes);
    const auto move = [&](Index& node) { node = node == kNone ? kNone : moved[node]; };
    const auto isKept = [&](const auto& link) {
        return (link.from == kNone || moved[link.from] != kNone) &&
               (link.to == kNone || moved[link.to] != kNone);
    };
    keepEdges(graph, isKept);
    std::erase_if(graph.entries, std::not_fn(isKept));
    for (GraphNode& node : graph.nodes)
        move(node.parent);
    for (GraphEdge& edge : graph.edges) {
        move(edge.from);
        move(edge.to);
    }
    for (GraphEntry& entry : graph.entries) {
        move(entry.from);
        move(entry.to);
    }
}

void keepEdges(Graph& graph, const std::function<bool(const GraphEdge&)>& isKept) {
    std::vector<Index> moved(graph.edges.size(), kNone);
    std::vector<GraphEdge> edges;
    for (size_t edge = 0; edge < moved.size(); ++edge) {
        if (isKept(graph.edges[edge])) {
            moved[edge] = edges.size();
            edges.push_back(std::move(graph.edges[edge]));
        }
    }
    graph.edges = std::move(edges);
    for (GraphEntry& entry : graph.entries)
        entry.edge = moved[entry.edge];
    std::erase_if(graph.entries, [](const GraphEntry& entry) { return entry.edge == kNone; });
}

bool isWithin(const Graph& graph, Index node, Index outer) {
    while (node != kNone && node != outer)
        node = graph.nodes[node].parent;
    return node != kNone;
}

std::vector<bool> nodesChosenBy(const Graph& graph, const GraphFilter& filter) {
    const size_t count = graph.nodes.size();
    std::vector<bool> chosen(count, !filter.around && filter.minCount <= 1);
    for (Index node = 0; node < count && filter.around; ++node) {
        for (Index outer = node; outer != kNone; outer = graph.nodes[outer].parent)
            chosen[node] = chosen[node] || graph.nodes[outer].name == *filter.around;
    }
    for (int step = 0; step < (filter.around ? filter.radius : 1); ++step) {
        const std::vector<bool> reached = chosen;
        const auto isReached = [&](Index node) { return !filter.around || (node != kNone && reached[node]); };
        const auto follow = [&](Index from, Index to) {
            for (const Index end : {from, to}) {
                if (end != kNone && (isReached(from) || isReached(to)))
                    chosen[end] = true;
            }
        };
        for (const GraphEdge& edge : graph.edges)
            follow(edge.from, edge.to);
        for (const GraphEntry& entry : graph.entries)
            follow(entry.from, entry.to);
        if (chosen == reached)
            break;
    }
    for (Index node = 0; node < count; ++node) {
        for (Index outer = chosen[node] ? graph.nodes[node].parent : kNone; outer != kNone && !chosen[outer];
             outer = graph.nodes[outer].parent)
            chosen[outer] = true;
    }
    return chosen;
}

Graph neighbourhoodOf(Graph graph, const std::string& state, int radius) {
    const std::vector<bool> chosen = nodesChosenBy(graph, {.around = state, .radius = radius});
    std::vector<Index> nodes;
    for (Index node = 0; node < chosen.size(); ++node) {
        if (chosen[node])
            nodes.push_back(node);
    }
    keepNodes(graph, nodes);
    return graph;
}

} // namespace inspector
