#include "gui/panels/graph/graph_memory.h"

#include "words/labels.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <set>

namespace inspector {
namespace {

/// A game that makes up new names in every run must not fill the settings, or its next run's graph.
constexpr size_t kMostStates = 200;
constexpr size_t kMostEdges = 600;
constexpr double kFarthest = 1e6;

auto orderOf(const NamedEdge& edge) {
    return std::tuple(edge.from, edge.to, edge.kind, edge.forced);
}

QJsonValue jsonOf(const std::optional<std::string>& name) {
    return name ? QJsonValue(QString::fromStdString(*name)) : QJsonValue();
}

std::optional<NamedEdge> edgeFrom(const QJsonObject& json) {
    for (int kind = 0; kind <= static_cast<int>(TransitionKind::Rearrange) && json["to"].isString(); ++kind) {
        if (json["kind"].toString().toStdString() != nameOf(static_cast<TransitionKind>(kind)))
            continue;
        NamedEdge edge{{}, json["to"].toString().toStdString(), static_cast<TransitionKind>(kind)};
        if (json["from"].isString())
            edge.from = json["from"].toString().toStdString();
        return edge;
    }
    return std::nullopt;
}

MachineMemory machineFrom(const QJsonObject& json) {
    MachineMemory memory;
    for (const auto& value : json["states"].toArray()) {
        const QJsonObject state = value.toObject();
        if (state["name"].isString() && memory.states.size() < kMostStates)
            memory.states.push_back({state["name"].toString().toStdString(),
                                     static_cast<Index>(std::max(0, state["colour"].toInt()))});
    }
    for (const auto& value : json["edges"].toArray()) {
        if (const auto edge = edgeFrom(value.toObject()); edge && memory.edges.size() < kMostEdges)
            memory.edges.push_back(*edge);
    }
    const QJsonObject placed = json["placed"].toObject();
    for (auto entry = placed.begin(); entry != placed.end(); ++entry) {
        const QPointF centre(entry.value()[0].toDouble(kFarthest), entry.value()[1].toDouble(kFarthest));
        if (centre.manhattanLength() < kFarthest)
            memory.placed[entry.key().toStdString()] = centre;
    }
    return memory;
}

} // namespace

bool rememberGraph(MachineMemory& memory, const Graph& graph) {
    const size_t before = memory.states.size() + memory.edges.size();
    std::set<std::string> states;
    for (const MachineMemory::State& state : memory.states)
        states.insert(state.name);
    for (const GraphNode& node : graph.nodes) {
        if (node.visits > 0 && memory.states.size() < kMostStates && states.insert(node.name).second)
            memory.states.push_back({node.name, node.colour});
    }
    std::set<decltype(orderOf({}))> edges;
    for (const NamedEdge& edge : memory.edges)
        edges.insert(orderOf(edge));
    for (const GraphEdge& edge : graph.edges) {
        // An edge to the empty stack is taken back if the stack is refilled within the frame.
        if (edge.count == 0 || edge.forced || edge.to == kNone || memory.edges.size() >= kMostEdges)
            continue;
        const NamedEdge named = namedEdge(graph, edge);
        const auto isKnown = [&](Index node) {
            return node == kNone || states.contains(graph.nodes[node].name);
        };
        if (isKnown(edge.from) && isKnown(edge.to) && edges.insert(orderOf(named)).second)
            memory.edges.push_back(named);
    }
    return memory.states.size() + memory.edges.size() > before;
}

Graph withRemembered(const Graph& graph, const MachineMemory& memory) {
    Graph result = graph;
    result.nodes.clear();
    result.edges.clear();
    std::map<std::string_view, Index> nodeOf;
    for (const MachineMemory::State& state : memory.states) {
        if (nodeOf.emplace(state.name, result.nodes.size()).second)
            result.nodes.push_back({state.name});
    }
    for (const GraphNode& node : graph.nodes) {
        if (const auto [place, added] = nodeOf.emplace(node.name, result.nodes.size()); added)
            result.nodes.push_back(node);
        else
            result.nodes[place->second] = node;
    }

    std::vector<GraphEdge> current = graph.edges;
    std::set<std::pair<Index, Index>> expected;
    for (GraphEdge& edge : current) {
        for (Index* end : {&edge.from, &edge.to})
            *end = *end == kNone ? kNone : nodeOf[graph.nodes[*end].name];
        if (edge.status == GraphStatus::Expected)
            expected.emplace(edge.from, edge.to);
    }
    std::map<std::tuple<Index, Index, TransitionKind>, Index> edgeOf;
    for (const NamedEdge& edge : memory.edges) {
        if (!edge.to || !nodeOf.contains(*edge.to) || (edge.from && !nodeOf.contains(*edge.from)))
            continue;
        const Index from = edge.from ? nodeOf[*edge.from] : kNone;
        const Index to = nodeOf[*edge.to];
        const bool drawnAsExpected = expected.contains({from, to}) ||
                                     (edge.kind == TransitionKind::Pop && expected.contains({to, from}));
        if (!drawnAsExpected && edgeOf.emplace(std::tuple(from, to, edge.kind), result.edges.size()).second)
            result.edges.push_back({from, to, edge.kind});
    }
    for (const GraphEdge& edge : current) {
        const auto place = edgeOf.find({edge.from, edge.to, edge.kind});
        if (place == edgeOf.end() || edge.forced)
            result.edges.push_back(edge);
        else
            result.edges[place->second] = edge;
    }
    result.entries.clear();
    completeNodes(result);
    return result;
}

bool isOnlyRemembered(const GraphEdge& edge) {
    return edge.count == 0 && edge.status == GraphStatus::Plain;
}

QByteArray writeMemory(const GraphMemory& memory) {
    QJsonObject machines;
    for (const auto& [name, machine] : memory) {
        QJsonArray states;
        for (const MachineMemory::State& state : machine.states)
            states.append(
                QJsonObject{{"name", jsonOf(state.name)}, {"colour", static_cast<int>(state.colour)}});
        QJsonArray edges;
        for (const NamedEdge& edge : machine.edges)
            edges.append(QJsonObject{{"from", jsonOf(edge.from)},
                                     {"to", jsonOf(edge.to)},
                                     {"kind", jsonOf(std::string(nameOf(edge.kind)))}});
        QJsonObject placed;
        for (const auto& [state, centre] : machine.placed)
            placed[QString::fromStdString(state)] = QJsonArray{centre.x(), centre.y()};
        if (!states.empty() || !placed.empty())
            machines[QString::fromStdString(name)] =
                QJsonObject{{"states", states}, {"edges", edges}, {"placed", placed}};
    }
    return QJsonDocument(QJsonObject{{"machines", machines}}).toJson(QJsonDocument::Compact);
}

GraphMemory readMemory(const QByteArray& bytes) {
    GraphMemory memory;
    const QJsonObject machines = QJsonDocument::fromJson(bytes)["machines"].toObject();
    for (auto entry = machines.begin(); entry != machines.end(); ++entry)
        memory[entry.key().toStdString()] = machineFrom(entry.value().toObject());
    return memory;
}

} // namespace inspector
