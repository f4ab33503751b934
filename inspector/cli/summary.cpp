#include "cli/summary.h"

#include "cli/output.h"
#include "history/queries.h"
#include "words/labels.h"

#include <nlohmann/json.hpp>

namespace inspector::cli {
namespace {

int64_t meanNs(const GraphNode& node) {
    return node.visits == 0 ? 0 : node.totalNs / static_cast<int64_t>(node.visits);
}

std::vector<GraphNode> sortedNodes(const Graph& graph, std::string_view sortBy) {
    const auto weight = [sortBy](const GraphNode& node) -> int64_t {
        return sortBy == "visits"    ? static_cast<int64_t>(node.visits)
               : sortBy == "total"   ? node.totalNs
               : sortBy == "mean"    ? meanNs(node)
               : sortBy == "longest" ? node.longestNs
               : sortBy == "cost"    ? node.enterCostNs
                                     : 0;
    };
    std::vector<GraphNode> nodes = graph.nodes;
    std::stable_sort(nodes.begin(), nodes.end(), [&](const GraphNode& a, const GraphNode& b) {
        return sortBy == "name" ? a.name < b.name : weight(a) > weight(b);
    });
    return nodes;
}

std::string nodeName(const Graph& graph, Index node) {
    return node == kNone ? "(empty)" : graph.nodes[node].name;
}

void sortEdges(Graph& graph, std::string_view sortBy) {
    if (sortBy == "play")
        return;
    const auto names = [&graph](const GraphEdge& edge) {
        return std::pair(nodeName(graph, edge.from), nodeName(graph, edge.to));
    };
    std::stable_sort(graph.edges.begin(), graph.edges.end(), [&](const GraphEdge& a, const GraphEdge& b) {
        return sortBy == "name" ? names(a) < names(b) : a.count > b.count;
    });
}

std::string statesText(const Graph& graph, std::string_view sortBy) {
    const bool costs = std::any_of(graph.nodes.begin(), graph.nodes.end(),
                                   [](const GraphNode& node) { return node.enterCostNs != kUnknown; });
    Table table{{"State", "Visits", "Total", "Mean", "Longest", costs ? "Entering" : "",
                 graph.runs > 1 ? "Ended here" : ""}};
    for (const GraphNode& node : sortedNodes(graph, sortBy)) {
        const auto stay = [&](int64_t ns) {
            return node.visits == 0 ? "-" : formatDuration(ns, graph.clock);
        };
        const std::string cost = node.enterCostNs == kUnknown ? "-" : formatDuration(node.enterCostNs);
        table.push_back({node.name, formatCount(node.visits), stay(node.totalNs), stay(meanNs(node)),
                         stay(node.longestNs), costs ? cost : "",
                         graph.runs > 1 ? formatCount(node.endedHere) : ""});
    }
    return formatTable(table, "lrrrrrr", "  ");
}

} // namespace

std::string lineOf(const Json& value) {
    if (value.is_string())
        return jsonString(value.get_ref<const std::string&>());
    if (!value.is_structured())
        return value.dump();
    std::vector<std::string> parts;
    for (auto item = value.begin(); item != value.end(); ++item)
        parts.push_back((value.is_object() ? jsonString(item.key()) + ": " : "") + lineOf(*item));
    return value.is_object() ? '{' + joined(parts, ", ") + '}' : '[' + joined(parts, ", ") + ']';
}

Json requestJson(const History& history, Index index) {
    const Request& request = history.request(index);
    Json json{{"op", nameOf(request.op)},
              {"state", request.state.empty() ? Json() : Json(request.state)},
              {"instance", history.instance(request.instance).ordinal},
              {"frame", request.at.frame}};
    const Context context = request.context == kNone ? Context{} : history.context(request.context);
    if (!context.file.empty()) {
        json["file"] = context.file;
        json["line"] = context.line;
    }
    if (!context.reason.empty())
        json["reason"] = context.reason;
    return json;
}

std::string statisticsText(Graph graph, std::string_view sortBy) {
    if (graph.nodes.empty())
        return {};
    sortEdges(graph, sortBy);
    Table edges{{"From", "To", "Kind", "Count"}};
    for (const GraphEdge& edge : graph.edges) {
        edges.push_back({nodeName(graph, edge.from), nodeName(graph, edge.to),
                         kindText(edge.kind) + (edge.forced ? ", forced" : ""), formatCount(edge.count)});
    }
    return statesText(graph, sortBy) + (graph.edges.empty() ? "" : '\n' + formatTable(edges, "lllr", "  "));
}

Json statesJson(const Graph& graph, std::string_view sortBy) {
    Json states = Json::array();
    for (const GraphNode& node : sortedNodes(graph, sortBy)) {
        const auto time = [&graph](int64_t ns) {
            return graph.clock == Clock::Time && ns != kUnknown ? Json(ns) : Json();
        };
        states.push_back({{"name", node.name},
                          {"visits", node.visits},
                          {"total_ns", time(node.totalNs)},
                          {"mean_ns", time(meanNs(node))},
                          {"longest_ns", time(node.longestNs)},
                          {"entering_ns", time(node.enterCostNs)},
                          {"ended_here", node.endedHere}});
    }
    return states;
}

Json edgesJson(Graph graph, std::string_view sortBy) {
    sortEdges(graph, sortBy);
    const auto name = [&graph](Index node) { return node == kNone ? Json() : Json(graph.nodes[node].name); };
    Json edges = Json::array();
    for (const GraphEdge& edge : graph.edges) {
        edges.push_back({{"from", name(edge.from)},
                         {"to", name(edge.to)},
                         {"kind", nameOf(edge.kind)},
                         {"forced", edge.forced},
                         {"count", edge.count}});
    }
    return edges;
}

std::vector<std::string> statisticsOrders() {
    return {"play", "name", "visits", "total", "mean", "longest", "cost"};
}

} // namespace inspector::cli
