#include "gui/panels/graph/graph_memory.h"

#include "history/subgraph.h"
#include "words/labels.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <numeric>
#include <set>

namespace inspector {
namespace {

/// A game that makes up new names in every run must not fill the settings, or its next run's graph.
constexpr size_t kMostStates = 200;
constexpr size_t kMostEdges = 600;
constexpr double kFarthest = 1e6;
/// By DiagramView and by EdgeLabels.
constexpr const char* kViewNames[] = {"graph", "map"};
constexpr const char* kLabelNames[] = {"trigger", "kind", "none"};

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

PlacedPositions placedFrom(const QJsonObject& json) {
    PlacedPositions placed;
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
        const QPointF centre(entry.value()[0].toDouble(kFarthest), entry.value()[1].toDouble(kFarthest));
        if (centre.manhattanLength() < kFarthest)
            placed[entry.key().toStdString()] = centre;
    }
    return placed;
}

QJsonObject jsonOf(const PlacedPositions& placed) {
    QJsonObject json;
    for (const auto& [state, centre] : placed)
        json[QString::fromStdString(state)] = QJsonArray{centre.x(), centre.y()};
    return json;
}

GraphChoices choicesFrom(const QJsonObject& json) {
    GraphChoices choices;
    if (json["leftToRight"].isBool())
        choices.leftToRight = json["leftToRight"].toBool();
    for (const DiagramView view : {DiagramView::Graph, DiagramView::Map}) {
        if (json["view"] == kViewNames[static_cast<int>(view)])
            choices.view = view;
    }
    for (const EdgeLabels labels : {EdgeLabels::Kind, EdgeLabels::None}) {
        if (json["labels"] == kLabelNames[static_cast<int>(labels)])
            choices.labels = labels;
    }
    return choices;
}

QJsonObject jsonOf(const GraphChoices& choices) {
    QJsonObject json{{"labels", kLabelNames[static_cast<int>(choices.labels)]}};
    if (choices.leftToRight)
        json["leftToRight"] = *choices.leftToRight;
    if (choices.view)
        json["view"] = kViewNames[static_cast<int>(*choices.view)];
    return json;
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
    memory.placed = placedFrom(json["placed"].toObject());
    memory.placedAcross = placedFrom(json["placedAcross"].toObject());
    memory.choices = choicesFrom(json["choices"].toObject());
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

    const auto move = [&](auto& link) {
        for (Index* end : {&link.from, &link.to})
            *end = *end == kNone ? kNone : nodeOf[graph.nodes[*end].name];
    };
    std::vector<GraphEdge> current = graph.edges;
    std::set<std::pair<Index, Index>> expected;
    for (GraphEdge& edge : current) {
        move(edge);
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
    std::vector<Index> placeOf;
    for (const GraphEdge& edge : current) {
        const auto place = edgeOf.find({edge.from, edge.to, edge.kind});
        const bool isNew = place == edgeOf.end() || edge.forced;
        placeOf.push_back(isNew ? result.edges.size() : place->second);
        (isNew ? result.edges.emplace_back() : result.edges[place->second]) = edge;
    }
    for (GraphEntry& entry : result.entries) {
        move(entry);
        entry.edge = placeOf[entry.edge];
    }
    completeNodes(result);
    return result;
}

Graph inRememberedOrder(Graph graph, const MachineMemory& memory) {
    std::map<std::string_view, size_t> places;
    for (const MachineMemory::State& state : memory.states)
        places.emplace(state.name, places.size());
    // Without its first state, the memory cannot tell where the graph begins.
    if (graph.nodes.empty() || !places.contains(graph.nodes[0].name))
        return graph;
    std::vector<Index> order(graph.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index node) {
        const auto place = places.find(graph.nodes[node].name);
        return place == places.end() || graph.nodes[node].visits == 0 ? places.size() : place->second;
    });
    keepNodes(graph, order);
    return graph;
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
        if (states.empty() && machine.placed.empty() && machine.placedAcross.empty() &&
            machine.choices == GraphChoices())
            continue;
        machines[QString::fromStdString(name)] = QJsonObject{{"states", states},
                                                             {"edges", edges},
                                                             {"placed", jsonOf(machine.placed)},
                                                             {"placedAcross", jsonOf(machine.placedAcross)},
                                                             {"choices", jsonOf(machine.choices)}};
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
