// Which lines a scene has: what each stands for, which are quiet, and their labels.
#include "diagram/scene_parts.h"
#include "history/nested_edges.h"
#include "words/rows.h"

#include <cmath>
#include <tuple>

namespace inspector {
namespace {

constexpr double kMarkerSize = 18;
/// More would be the tangle that quiet edges are there to avoid.
constexpr size_t kMostNotable = 12;
/// With more lines than this in one box of nested states, only the first way into each state is drawn.
constexpr Index kMostEdgesInBox = 80;

uint64_t pairKey(Index from, Index to) {
    return uint64_t{from} << 32 | to;
}

/// How much it matters that a reader sees this status.
int weightOf(GraphStatus status) {
    constexpr int kWeights[] = {1, 0, 4, 3, 2};
    return kWeights[static_cast<int>(status)];
}

bool isPop(const GraphEdge& edge) {
    return edge.kind == TransitionKind::Pop && edge.status != GraphStatus::Expected;
}

/// For each edge, the one that it shares a line with, or kNone.
std::vector<Index> pairPushesWithPops(const Graph& graph) {
    const auto isBetweenStates = [](const GraphEdge& edge, TransitionKind kind) {
        return edge.kind == kind && edge.from != kNone && edge.to != kNone &&
               edge.status != GraphStatus::Expected;
    };
    std::unordered_map<uint64_t, Index> pushes[2];
    for (Index i = 0; i < graph.edges.size() && graph.shape == Shape::Stack; ++i) {
        if (const GraphEdge& edge = graph.edges[i]; isBetweenStates(edge, TransitionKind::Push))
            pushes[edge.forced].emplace(pairKey(edge.from, edge.to), i);
    }
    std::vector<Index> partners(graph.edges.size(), kNone);
    for (Index i = 0; i < graph.edges.size(); ++i) {
        const GraphEdge& pop = graph.edges[i];
        const auto push = pushes[pop.forced].find(pairKey(pop.to, pop.from));
        if (!isBetweenStates(pop, TransitionKind::Pop) || push == pushes[pop.forced].end())
            continue;
        // One line has one status, and the way back from a push that is not allowed is never marked.
        const GraphStatus status = graph.edges[push->second].status;
        if (status == pop.status || status == GraphStatus::Unexpected) {
            partners[i] = push->second;
            partners[push->second] = i;
        }
    }
    return partners;
}

class EdgeMaker {
public:
    EdgeMaker(Scene& scene, const SceneSource& source)
        : m_scene(scene), m_graph(source.graph), m_options(source.options), m_map(source.map),
          m_fonts(source.fonts), m_partners(pairPushesWithPops(m_graph)) {}

    void make() {
        const bool isMap = m_scene.form == Scene::Form::Map;
        if (isMap ? !m_map.starts.empty() : std::ranges::count(m_graph.edges, kNone, &GraphEdge::from) > 0)
            m_start = addMarker(SceneNode::Role::Start, "<");
        if (!isMap && std::ranges::count(m_graph.edges, kNone, &GraphEdge::to) > 0)
            m_end = addMarker(SceneNode::Role::End, ">");
        m_scene.edgeDrawings.assign(m_graph.edges.size(), kNone);
        if (isMap)
            addMainWays();
        for (Index i = 0; i < m_graph.edges.size(); ++i) {
            if (m_scene.edgeDrawings[i] == kNone && (m_partners[i] == kNone || !isPop(m_graph.edges[i])))
                addEdge(i);
        }
        if (m_scene.form == Scene::Form::Nested)
            quietenCrowdedBoxes();
        if (m_scene.form == Scene::Form::Graph)
            tieCoveredStates();
        const auto loud = static_cast<size_t>(std::ranges::count(m_scene.edges, false, &SceneEdge::quiet));
        m_scene.big = m_scene.form == Scene::Form::Graph && isBigGraph(m_scene.nodes.size(), loud);
        for (SceneEdge& edge : m_scene.edges) {
            describe(edge);
            setLabel(edge);
        }
        if (m_scene.form == Scene::Form::Nested)
            pairOpposites();
        showWhatQuietEdgesTell();
    }

private:
    Index addMarker(SceneNode::Role role, const char* key) {
        m_scene.order.push_back(m_scene.nodes.size());
        m_scene.nodes.push_back({.role = role, .key = key, .size = {kMarkerSize, kMarkerSize}});
        return m_scene.order.back();
    }

    void setDrawing(Index graphEdge, Index line) {
        for (const Index index : {graphEdge, m_partners[graphEdge]}) {
            if (index != kNone)
                m_scene.edgeDrawings[index] = line;
        }
    }

    void addMainWays() {
        for (Index node = 0; node < m_map.nodes.size(); ++node) {
            const GraphEntry& way = m_map.nodes[node].way;
            if (way.edge == kNone || m_map.nodes[node].isHub || m_scene.nodes[node].isHidden())
                continue;
            const Index from = way.from == kNone ? m_start : way.from;
            if (const GraphEdge& edge = m_graph.edges[way.edge]; edge.from == way.from && edge.to == way.to)
                setDrawing(way.edge, m_scene.edges.size());
            m_lines.emplace(pairKey(from, node), m_scene.edges.size());
            m_scene.edges.push_back({.from = from, .to = node, .edge = way.edge});
        }
    }

    /// It leads into a hub by another way than the main one, or pops back out of a hub.
    bool crowdsHub(Index index) const {
        const GraphEdge& edge = m_graph.edges[index];
        const auto isHub = [&](Index node) { return node != kNone && m_map.nodes[node].isHub; };
        if (edge.from == kNone || edge.to == kNone || edge.from == edge.to)
            return false;
        return isPop(edge) ? isHub(edge.from) : isHub(edge.to) && m_map.nodes[edge.to].way.edge != index;
    }

    void addEdge(Index index) {
        const GraphEdge& edge = m_graph.edges[index];
        Index from = edge.from == kNone ? m_start : m_scene.standIn(edge.from);
        Index to = edge.to == kNone ? m_end : m_scene.standIn(edge.to);
        if (from == kNone || to == kNone || (from == to && (from != edge.from || to != edge.to))) {
            if (const Index node = std::min(from, to); node != kNone)
                m_scene.nodes[node].finding = std::max(m_scene.nodes[node].finding, edge.finding);
            return;
        }
        bool quiet = m_scene.form == Scene::Form::Map;
        Index line = m_scene.edges.size();
        if (m_scene.form == Scene::Form::Nested) {
            std::tie(from, to) = liftedEnds(from, to, [&](Index node) { return m_scene.nodes[node].parent; });
            quiet = m_scene.nodes[from].parent != m_scene.nodes[to].parent;
        }
        if (m_scene.form == Scene::Form::Graph)
            quiet = crowdsHub(index);
        else
            line = m_lines.try_emplace(pairKey(from, to), line).first->second;
        setDrawing(index, line);
        if (line == m_scene.edges.size())
            m_scene.edges.push_back({.from = from, .to = to, .edge = index, .quiet = quiet});
        else
            merge(m_scene.edges[line], index);
    }

    void merge(SceneEdge& line, Index index) const {
        const auto rankOf = [&](Index i) {
            const GraphEdge& edge = m_graph.edges[i];
            return std::tuple(weightOf(edge.status) > 1 ? weightOf(edge.status) : 0, !edge.forced,
                              edge.count);
        };
        if (index == line.edge)
            return;
        if (rankOf(index) > rankOf(line.edge))
            std::swap(index, line.edge);
        line.merged.push_back(index);
    }

    void quietenCrowdedBoxes() {
        std::unordered_map<Index, Index> counts;
        for (const SceneEdge& edge : m_scene.edges)
            counts[m_scene.nodes[edge.from].parent] += !edge.quiet;
        std::vector<Index> waysIn(m_scene.nodes.size());
        for (SceneEdge& edge : m_scene.edges) {
            if (!edge.quiet && counts[m_scene.nodes[edge.from].parent] > kMostEdgesInBox)
                edge.quiet = edge.from == edge.to || waysIn[edge.to]++ > 0;
        }
        for (Index node = 0; node < m_graph.nodes.size(); ++node) {
            if (waysIn[node] > 1)
                m_scene.nodes[node].waysIn =
                    QString::fromStdString(waysInText({.otherWays = waysIn[node] - 1}));
        }
    }

    /// A state that was never on top has no edge, so the way that it was entered gives it a place.
    void tieCoveredStates() {
        std::vector<bool> touched(m_scene.nodes.size());
        for (const SceneEdge& edge : m_scene.edges)
            touched[edge.from] = touched[edge.to] = true;
        for (Index node = 0; node < m_map.nodes.size(); ++node) {
            const GraphEntry& way = m_map.nodes[node].way;
            if (!touched[node] && way.edge != kNone && (way.from != kNone || m_start != kNone))
                m_scene.edges.push_back(
                    {.from = way.from == kNone ? m_start : way.from, .to = node, .edge = way.edge});
        }
    }

    void describe(SceneEdge& line) const {
        const GraphEdge& edge = m_graph.edges[line.edge];
        line.isPop = isPop(edge) && m_graph.shape == Shape::Stack;
        const bool isWhole =
            m_scene.edgeDrawings[line.edge] == static_cast<Index>(&line - m_scene.edges.data());
        line.pop = line.isPop || !isWhole ? kNone : m_partners[line.edge];
        line.forced = edge.forced;
        line.status = edge.status;
        const auto add = [&](Index index) {
            line.count += m_options.figures ? m_graph.edges[index].count : 0;
            for (const Index part : {index, m_partners[index]})
                line.finding =
                    std::max(line.finding, part == kNone ? Severity::Off : m_graph.edges[part].finding);
        };
        add(line.edge);
        std::ranges::for_each(line.merged, add);

        // Only the full graph has several lines from one node to another.
        if (m_scene.form == Scene::Form::Graph) {
            line.key = edge.status == GraphStatus::Expected ? "expected" : nameOf(edge.kind);
            line.key += edge.forced ? '!' : ' ';
        }
        const std::string& fromKey = m_scene.nodes[line.from].key;
        line.key += std::to_string(fromKey.size()) + fromKey + m_scene.nodes[line.to].key;
    }

    /// Its words, without the count.
    QString wordsOf(const SceneEdge& line, bool compact) const {
        const GraphEdge& edge = m_graph.edges[line.edge];
        const bool isOnlyKind = edge.trigger.source == Trigger::Source::None && !edge.forced;
        const bool kindsAreTold = compact || m_scene.form == Scene::Form::Nested;
        if (kindsAreTold && isOnlyKind && m_options.labels == EdgeLabels::Trigger)
            return {};
        // Of the steps by which one transition entered several states, the first tells why.
        const bool isLaterStep = m_graph.shape == Shape::Stack && !line.quiet && line.merged.empty() &&
                                 m_scene.nodes[line.from].isState() && line.from != edge.from;
        if (isLaterStep)
            return {};
        return QString::fromStdString(edgeLabel(edge, m_options.labels));
    }

    /// Long words would push the states apart. Between the map's rows there is no room for a second line.
    QStringList linesOf(const QString& words, const SceneEdge& line) const {
        constexpr double kWidestInMap = 190;
        constexpr double kWidestLine = 130;
        if (words.isEmpty() || line.quiet)
            return words.isEmpty() ? QStringList() : QStringList(words);
        if (m_scene.form == Scene::Form::Map)
            return {m_fonts.elided(TextRole::Label, words, kWidestInMap, Qt::ElideRight)};
        const qsizetype later = words.indexOf(' ', words.size() / 2);
        const qsizetype space = later < 0 ? words.lastIndexOf(' ') : later;
        if (space <= 0 || m_fonts.width(TextRole::Label, words) <= kWidestLine)
            return {words};
        return {words.left(space), words.mid(space + 1)};
    }

    void setLabel(SceneEdge& line) const {
        const bool compact = m_options.view == DiagramView::Map && !line.quiet;
        line.label = linesOf(wordsOf(line, compact), line);
        // The same with the widest count, which is what it needs room for.
        QStringList widest = line.label;
        const auto append = [](QStringList& lines, const QString& separator, const QString& text) {
            if (lines.isEmpty())
                lines += text;
            else
                lines.last() += separator + text;
        };
        if (m_options.figures && !compact && m_options.labels != EdgeLabels::None &&
            line.status != GraphStatus::Expected) {
            append(widest, " ", "×000");
            if (line.count > 1)
                append(line.label, " ", "×" + QString::fromStdString(compactCount(line.count)));
        }
        // In the map, a state that is itself expected, gained or lost says so.
        const bool isInMap = m_scene.form == Scene::Form::Map && !line.quiet;
        if (line.status != GraphStatus::Plain && !(isInMap && m_scene.nodes[line.to].status == line.status)) {
            const QString status = QString::fromStdString(statusSpan(line.status).text);
            for (QStringList* lines : {&line.label, &widest}) {
                if (isInMap)
                    append(*lines, " · ", status);
                else
                    *lines += status;
            }
        }
        if (line.quiet || widest.isEmpty())
            return;
        double width = 0;
        for (const QString& text : widest)
            width = std::max(width, m_fonts.width(TextRole::Label, text));
        line.labelSize = {std::ceil(width) + 2 * kLabelPadding,
                          widest.size() * styleOf(TextRole::Label).lineHeight + 1};
    }

    /// There and back are one line with two heads, unless words or a style would have to tell them apart.
    void pairOpposites() {
        const auto isBare = [](const SceneEdge& edge) {
            return !edge.quiet && !edge.forced && edge.status == GraphStatus::Plain &&
                   edge.labelSize.isEmpty();
        };
        for (Index i = 0; i < m_scene.edges.size(); ++i) {
            SceneEdge& edge = m_scene.edges[i];
            const auto back = m_lines.find(pairKey(edge.to, edge.from));
            if (back != m_lines.end() && back->second < i && isBare(edge) &&
                isBare(m_scene.edges[back->second]))
                edge.opposite = back->second;
        }
    }

    void showWhatQuietEdgesTell() {
        const auto tells = [](const SceneEdge& edge) {
            return edge.quiet && (weightOf(edge.status) > 1 || edge.finding != Severity::Off);
        };
        const bool areFew = static_cast<size_t>(std::ranges::count_if(m_scene.edges, tells)) <= kMostNotable;
        for (SceneEdge& edge : m_scene.edges) {
            if (!tells(edge))
                continue;
            edge.notable = areFew;
            SceneNode& target = m_scene.nodes[edge.to];
            if (weightOf(edge.status) > weightOf(target.waysInStatus))
                target.waysInStatus = edge.status;
            if (!areFew)
                target.finding = std::max(target.finding, edge.finding);
        }
    }

    Scene& m_scene;
    const Graph& m_graph;
    const SceneOptions& m_options;
    const StateMap& m_map;
    const DiagramFonts& m_fonts;
    std::vector<Index> m_partners;
    Index m_start = kNone;
    Index m_end = kNone;
    /// The line from one node to another, where there is only one.
    std::unordered_map<uint64_t, Index> m_lines;
};

} // namespace

void addEdges(Scene& scene, const SceneSource& source) {
    EdgeMaker(scene, source).make();
}

} // namespace inspector
