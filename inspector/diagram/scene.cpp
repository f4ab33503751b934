#include "diagram/scene.h"

#include "diagram/paint/surface.h"
#include "words/diagram_labels.h"
#include "words/rows.h"

#include <QBuffer>
#include <QHash>
#include <QTextLayout>

#include <cmath>
#include <map>

namespace inspector {
namespace {

constexpr double kMarkerSize = 18;
constexpr double kSidePadding = 12;
constexpr double kWidestTitle = 320;
constexpr int kMostTitleLines = 4;
constexpr double kPictureWidth = 192;

/// "999", "1.2k", "12k", "3.4M": never much wider than three digits.
QString compactCount(uint64_t count) {
    if (count < 1000)
        return QString::number(count);
    double value = static_cast<double>(count) / 1000;
    const char* unit = "kMGTPE";
    for (; value >= 999.5; ++unit)
        value /= 1000;
    return QString::number(value, 'f', value < 9.95 ? 1 : 0) + QLatin1Char(*unit);
}

class SceneMaker {
public:
    SceneMaker(const Graph& graph, bool pictures) : m_graph(graph), m_pictures(pictures) {}

    Scene make() {
        for (const GraphNode& node : m_graph.nodes)
            m_scene.nodes.push_back(stateNode(node));
        const Index start = addMarker(SceneNode::Role::Start, &GraphEdge::from);
        const Index end = addMarker(SceneNode::Role::End, &GraphEdge::to);

        const std::vector<Index> partners = pairPushesWithPops();
        for (Index i = 0; i < m_graph.edges.size(); ++i) {
            const GraphEdge& edge = m_graph.edges[i];
            if (partners[i] == kNone || edge.kind != TransitionKind::Pop)
                addEdge(i, partners[i], edge.from == kNone ? start : edge.from,
                        edge.to == kNone ? end : edge.to);
        }
        m_scene.big = isBigGraph(m_scene.nodes.size(), m_scene.edges.size());
        m_scene.shape = shape();
        return std::move(m_scene);
    }

private:
    QStringList wrapped(const QString& line) const {
        QTextLayout layout(line, m_fonts.font(TextRole::Name));
        QTextOption option;
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        layout.setTextOption(option);
        QStringList lines;
        layout.beginLayout();
        for (QTextLine part = layout.createLine(); part.isValid(); part = layout.createLine()) {
            part.setLineWidth(kWidestTitle);
            lines += line.mid(part.textStart(), part.textLength());
        }
        layout.endLayout();
        return lines;
    }

    /// Returns the title's width.
    double setTitle(SceneNode& node) const {
        double width = 0;
        for (const std::string& shown : shownLines(node.name)) {
            const QString line = QString::fromStdString(shown);
            const double lineWidth = m_fonts.width(TextRole::Name, line);
            node.title += lineWidth > kWidestTitle ? wrapped(line) : QStringList{line};
            width = std::max(width, lineWidth);
        }
        if (node.title.size() > kMostTitleLines) {
            const QString rest = node.title.mid(kMostTitleLines - 1).join(QString());
            node.title.resize(kMostTitleLines - 1);
            node.title += m_fonts.elided(TextRole::Name, "…" + rest, kWidestTitle);
            width = std::max(width, m_fonts.width(TextRole::Name, node.title.last()));
        }
        return std::min(width, kWidestTitle);
    }

    QString captionOf(const GraphNode& node, double room) const {
        if (node.visits == 0)
            return QLatin1String(kNeverVisited);
        QString visits = compactCount(node.visits) + (node.visits == 1 ? " visit" : " visits");
        if (m_graph.clock == Clock::Order)
            return visits;
        const QString whole =
            visits + " · " + QString::fromStdString(formatDuration(node.totalNs, m_graph.clock));
        return m_fonts.width(TextRole::Caption, whole) <= room ? whole : visits;
    }

    SceneNode stateNode(const GraphNode& state) const {
        SceneNode node;
        node.key = 's' + state.name;
        node.name = state.name;
        node.colour = state.colour;
        node.visited = state.visits > 0;
        node.status = state.status;
        node.finding = state.finding;
        node.note = QString::fromStdString(nodeNote(m_graph, state));
        const double noteWidth = node.note.isEmpty() ? 0 : m_fonts.width(TextRole::Badge, node.note);
        double width = std::max({setTitle(node), m_captionRoom, noteWidth}) + 2 * kSidePadding;
        double height = 2 * kNodePadding + node.title.size() * styleOf(TextRole::Name).lineHeight +
                        (node.note.isEmpty() ? 1 : 2) * styleOf(TextRole::Caption).lineHeight;
        if (m_pictures)
            node.picture = imageOf(state.picture);
        if (!node.picture.isNull()) {
            const double aspect = static_cast<double>(node.picture.height()) / node.picture.width();
            width = std::max(width, kPictureWidth + 2 * kPictureInset);
            height += std::clamp(kPictureWidth * aspect, 32.0, kPictureWidth) + kPictureInset;
        }
        node.size = QSizeF(std::ceil(width), std::ceil(height));
        node.caption = captionOf(state, width - kSidePadding);
        return node;
    }

    /// Adds none, and gives kNone, if no edge has the empty stack at this end.
    Index addMarker(SceneNode::Role role, Index GraphEdge::*end) {
        if (std::ranges::count(m_graph.edges, kNone, end) == 0)
            return kNone;
        const char* key = role == SceneNode::Role::Start ? "<" : ">";
        m_scene.nodes.push_back({.role = role, .key = key, .size = {kMarkerSize, kMarkerSize}});
        return m_scene.nodes.size() - 1;
    }

    /// For each edge, the one that it shares a line with, or kNone.
    std::vector<Index> pairPushesWithPops() const {
        const auto isBetweenStates = [](const GraphEdge& edge, TransitionKind kind) {
            return edge.kind == kind && edge.from != kNone && edge.to != kNone &&
                   edge.status != GraphStatus::Expected;
        };
        std::map<std::tuple<Index, Index, bool>, Index> pushes;
        for (Index i = 0; i < m_graph.edges.size(); ++i) {
            if (const GraphEdge& edge = m_graph.edges[i]; isBetweenStates(edge, TransitionKind::Push))
                pushes.emplace(std::tuple(edge.from, edge.to, edge.forced), i);
        }
        std::vector<Index> partners(m_graph.edges.size(), kNone);
        for (Index i = 0; i < m_graph.edges.size(); ++i) {
            const GraphEdge& pop = m_graph.edges[i];
            const auto push = pushes.find({pop.to, pop.from, pop.forced});
            if (!isBetweenStates(pop, TransitionKind::Pop) || push == pushes.end())
                continue;
            // One line has one status; a flow file has no opinion of pops.
            const GraphStatus status = m_graph.edges[push->second].status;
            if (status == pop.status || status == GraphStatus::Unexpected) {
                partners[i] = push->second;
                partners[push->second] = i;
            }
        }
        return partners;
    }

    double labelWidth(const QString& text) {
        double& width = m_labelWidths[text];
        if (width == 0)
            width = std::ceil(m_fonts.width(TextRole::Label, text)) + 2 * kLabelPadding;
        return width;
    }

    void addEdge(Index index, Index pop, Index from, Index to) {
        const GraphEdge& source = m_graph.edges[index];
        SceneEdge& edge = m_scene.edges.emplace_back();
        edge.from = from;
        edge.to = to;
        edge.edge = index;
        edge.pop = pop;
        edge.isPop = source.kind == TransitionKind::Pop && source.status != GraphStatus::Expected;
        edge.forced = source.forced;
        edge.count = source.count;
        edge.status = source.status;
        edge.finding = std::max(source.finding, pop == kNone ? Severity::Off : m_graph.edges[pop].finding);

        const bool expected = source.status == GraphStatus::Expected;
        const std::string& fromKey = m_scene.nodes[from].key;
        edge.key = std::string(expected ? "expected" : nameOf(source.kind)) + (source.forced ? "!" : " ") +
                   std::to_string(fromKey.size()) + fromKey + m_scene.nodes[to].key;

        double width = 0;
        if (!expected) {
            const QString word = QString::fromStdString(kindText(source.kind, source.forced));
            edge.label += source.count > 1 ? word + " ×" + compactCount(source.count) : word;
            width = labelWidth(word + " ×000");
        }
        if (source.status != GraphStatus::Plain) {
            edge.label += QString::fromStdString(statusSpan(source.status).text);
            width = std::max(width, labelWidth(edge.label.last()));
        }
        edge.labelSize = QSizeF(width, edge.label.size() * styleOf(TextRole::Label).lineHeight + 1);
    }

    uint64_t shape() const {
        std::string text;
        const auto add = [&](const std::string& key, QSizeF size) {
            text += std::to_string(key.size()) + ' ' + key + std::to_string(qRound(size.width())) + 'x' +
                    std::to_string(qRound(size.height())) + ';';
        };
        for (const SceneNode& node : m_scene.nodes)
            add(node.key, node.size);
        for (const SceneEdge& edge : m_scene.edges)
            add(edge.key, edge.labelSize);
        return text.empty() ? 0 : std::hash<std::string>()(text);
    }

    const Graph& m_graph;
    bool m_pictures;
    DiagramFonts m_fonts;
    double m_captionRoom =
        m_fonts.width(TextRole::Caption,
                      m_graph.clock == Clock::Frames ? "00 visits · 0,000 frames" : "000 visits · 00:00");
    QHash<QString, double> m_labelWidths;
    Scene m_scene;
};

} // namespace

Index Scene::findState(std::string_view name) const {
    for (Index i = 0; i < nodes.size(); ++i) {
        if (nodes[i].isState() && nodes[i].name == name)
            return i;
    }
    return kNone;
}

Index Scene::edgeDrawing(Index graphEdge) const {
    for (Index i = 0; i < edges.size() && graphEdge != kNone; ++i) {
        if (edges[i].edge == graphEdge || edges[i].pop == graphEdge)
            return i;
    }
    return kNone;
}

Scene makeScene(const Graph& graph, bool pictures) {
    return SceneMaker(graph, pictures).make();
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
