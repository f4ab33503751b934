#include "diagram/scene.h"

#include "diagram/scene_parts.h"

#include <QBuffer>

namespace inspector {
namespace {

Scene::Form formOf(const Graph& graph, DiagramView view) {
    if (graph.shape != Shape::Stack)
        return graph.shape == Shape::Set ? Scene::Form::Set : Scene::Form::Nested;
    return view == DiagramView::Map ? Scene::Form::Map : Scene::Form::Graph;
}

/// The graph's nodes, each after the one that it is nested in.
std::vector<Index> outermostFirst(const Graph& graph) {
    std::vector<std::vector<Index>> children(graph.nodes.size());
    std::vector<Index> order;
    for (Index node = 0; node < graph.nodes.size(); ++node)
        (graph.nodes[node].parent == kNone ? order : children[graph.nodes[node].parent]).push_back(node);
    for (size_t next = 0; next < order.size(); ++next) {
        const std::vector<Index>& inside = children[order[next]];
        order.insert(order.end(), inside.begin(), inside.end());
    }
    return order;
}

/// The states, with what they hang under and what hides them, but no words yet.
void addStates(Scene& scene, const SceneSource& source) {
    const Graph& graph = source.graph;
    const bool isMap = scene.form == Scene::Form::Map;
    scene.nodes.resize(graph.nodes.size());
    for (Index i = 0; i < graph.nodes.size(); ++i) {
        SceneNode& node = scene.nodes[i];
        node.key = 's' + graph.nodes[i].name;
        node.name = graph.nodes[i].name;
        node.parent = isMap ? source.map.nodes[i].parent : graph.nodes[i].parent;
        node.status = graph.nodes[i].status;
        node.finding = graph.nodes[i].finding;
        scene.stateNodes.emplace(node.name, i);
    }
    const std::vector<Index> order = isMap ? source.map.order : outermostFirst(graph);
    for (auto index = order.rbegin(); index != order.rend(); ++index) {
        if (const SceneNode& node = scene.nodes[*index]; node.parent != kNone)
            scene.nodes[node.parent].descendants += node.descendants + 1;
    }
    for (const Index index : order) {
        SceneNode& node = scene.nodes[index];
        if (node.parent != kNone)
            node.hiddenBy = scene.nodes[node.parent].folded ? node.parent : scene.nodes[node.parent].hiddenBy;
        if (node.isHidden()) {
            scene.nodes[node.hiddenBy].finding = std::max(scene.nodes[node.hiddenBy].finding, node.finding);
            continue;
        }
        node.folded = node.descendants > 0 && source.options.folded.contains(node.name);
        node.isBox = !isMap && node.descendants > 0 && !node.folded;
        scene.order.push_back(index);
    }
}

uint64_t shapeOf(const Scene& scene) {
    if (scene.nodes.empty())
        return 0;
    uint64_t hash = static_cast<uint64_t>(scene.form) * 2 + scene.leftToRight;
    const auto mix = [&](uint64_t value) { hash = (hash ^ value ^ hash >> 29) * 0x9E3779B97F4A7C15 + 1; };
    const auto add = [&](const std::string& key, QSizeF size, uint64_t more) {
        for (const uint64_t value : {uint64_t{std::hash<std::string>()(key)}, uint64_t(qRound(size.width())),
                                     uint64_t(qRound(size.height())), more})
            mix(value);
    };
    for (const SceneNode& node : scene.nodes) {
        add(node.key, node.size, uint64_t{node.parent} * 2 + node.isHub);
        mix(node.folded ? node.descendants : 0);
    }
    for (const SceneEdge& edge : scene.edges) {
        add(edge.key, edge.labelSize, uint64_t{edge.opposite} * 2 + edge.quiet);
        mix(scene.form == Scene::Form::Map && !edge.quiet && edge.pop != kNone);
    }
    return hash;
}

} // namespace

Index Scene::findState(std::string_view name) const {
    const auto found = stateNodes.find(std::string(name));
    return found == stateNodes.end() ? kNone : found->second;
}

Index Scene::standIn(Index node) const {
    if (node >= nodes.size())
        return kNone;
    return nodes[node].isHidden() ? nodes[node].hiddenBy : node;
}

Index Scene::edgeDrawing(Index graphEdge) const {
    return graphEdge < edgeDrawings.size() ? edgeDrawings[graphEdge] : kNone;
}

Scene makeScene(const Graph& graph, const SceneOptions& options) {
    const SceneSource source{graph, options, graph.shape == Shape::Stack ? makeStateMap(graph) : StateMap()};
    Scene scene{.form = formOf(graph, options.view)};
    scene.leftToRight =
        options.leftToRight && (scene.form == Scene::Form::Graph || scene.form == Scene::Form::Nested);
    addStates(scene, source);
    if (scene.form != Scene::Form::Set)
        addEdges(scene, source);
    describeStates(scene, source);
    addRegions(scene, source);
    scene.shape = shapeOf(scene);
    return scene;
}

QImage imageOf(const std::shared_ptr<const Picture>& picture) {
    if (!picture || picture->width <= 0 || picture->height <= 0 ||
        picture->rgb.size() / 3 / picture->width < static_cast<size_t>(picture->height))
        return {};
    using Owner = std::shared_ptr<const Picture>;
    return {reinterpret_cast<const uchar*>(picture->rgb.data()),
            picture->width,
            picture->height,
            picture->width * 3,
            QImage::Format_RGB888,
            [](void* owner) { delete static_cast<Owner*>(owner); },
            new Owner(picture)};
}

QString dataUrlOf(const QImage& image) {
    QBuffer png;
    image.save(&png, "PNG");
    return "data:image/png;base64," + QString::fromLatin1(png.data().toBase64());
}

std::vector<Index> distancesFromFirst(Index nodes, const std::vector<std::pair<Index, Index>>& edges) {
    std::vector<std::vector<Index>> neighbours(nodes);
    for (const auto& [from, to] : edges) {
        neighbours[from].push_back(to);
        if (isBigGraph(nodes, edges.size()))
            neighbours[to].push_back(from);
    }
    std::vector<Index> distances(nodes, kNone);
    for (Index root = 0; root < nodes; ++root) {
        if (distances[root] != kNone)
            continue;
        distances[root] = 0;
        std::vector<Index> queue{root};
        for (size_t next = 0; next < queue.size(); ++next) {
            const Index node = queue[next];
            for (const Index neighbour : neighbours[node]) {
                if (distances[neighbour] == kNone) {
                    distances[neighbour] = distances[node] + 1;
                    queue.push_back(neighbour);
                }
            }
        }
    }
    return distances;
}

} // namespace inspector
