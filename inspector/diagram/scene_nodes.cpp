// The words and sizes of a scene's states, and the machines inside them.
#include "diagram/scene_parts.h"
#include "history/nested_edges.h"
#include "words/rows.h"

#include <QTextLayout>

#include <cmath>

namespace inspector {
namespace {

constexpr const char* kNoName = "(no name)";
constexpr double kSidePadding = 12;
constexpr double kWidestTitle = 320;
constexpr int kMostTitleLines = 4;
constexpr double kPictureWidth = 192;
constexpr double kCompactPictureWidth = 128;

QString oneLine(const DiagramFonts& fonts, TextRole role, std::string_view name, double room) {
    return name.empty() ? QString(kNoName)
                        : fonts.elided(role, QString::fromStdString(shownName(name)), room);
}

class StateDescriber {
public:
    StateDescriber(Scene& scene, const SceneSource& source)
        : m_scene(scene), m_graph(source.graph), m_options(source.options), m_map(source.map),
          m_fonts(source.fonts) {}

    void describe(Index index) {
        const GraphNode& state = m_graph.nodes[index];
        SceneNode& node = m_scene.nodes[index];
        const bool isMap = m_scene.form == Scene::Form::Map;
        node.colour = state.colour;
        node.visited = state.visits > 0;
        node.compact = node.isBox || (m_options.view == DiagramView::Map && m_graph.shape != Shape::Set);
        node.note = QString::fromStdString(m_options.figures ? nodeNote(m_graph, state)
                                                             : statusSpan(state.status).text);
        node.isHub = !m_map.nodes.empty() && m_map.nodes[index].isHub;
        if (isMap || node.isHub)
            node.waysIn = QString::fromStdString(waysInText(m_map.nodes[index]));

        // The boxes around a nested state tell the rest of its path.
        const std::string& shortName = state.shortName.empty() ? state.name : state.shortName;
        const std::string name = m_graph.shape == Shape::Nested ? splitPath(shortName).back() : shortName;
        QSizeF size = node.compact ? setWordsInLine(node, name) : setWordsInColumn(node, name);
        if (m_options.pictures && !node.isBox)
            node.picture = imageOf(state.picture);
        if (!node.picture.isNull()) {
            const double width = node.compact ? kCompactPictureWidth : kPictureWidth;
            const double aspect = static_cast<double>(node.picture.height()) / node.picture.width();
            size = {std::max(size.width(), width + 2 * kPictureInset),
                    size.height() + std::clamp(width * aspect, 32.0, width) + kPictureInset};
        }
        if (m_options.figures)
            node.caption = captionOf(state, node.compact ? HUGE_VAL : size.width() - kSidePadding);
        if (!isMap && node.descendants > 0)
            size.rwidth() += node.folded ? foldedHandleWidth(m_fonts, node) : kHandleSize + kWordGap;
        node.size = QSizeF(std::ceil(size.width()), std::ceil(size.height()));
        node.headHeight = node.size.height();
    }

private:
    QStringList wrapped(const QString& line, TextRole role) const {
        QTextLayout layout(line, m_fonts.font(role));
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

    /// Returns its width.
    double setTitle(SceneNode& node, const std::string& name, TextRole role) const {
        double width = 0;
        for (const std::string& shown : shownLines(name.empty() ? kNoName : name)) {
            const QString line = QString::fromStdString(shown);
            const double lineWidth = m_fonts.width(role, line);
            node.title += lineWidth > kWidestTitle ? wrapped(line, role) : QStringList{line};
            width = std::max(width, lineWidth);
        }
        if (node.title.size() > kMostTitleLines) {
            const QString rest = node.title.mid(kMostTitleLines - 1).join(QString());
            node.title.resize(kMostTitleLines - 1);
            node.title += m_fonts.elided(role, "…" + rest, kWidestTitle);
            width = std::max(width, m_fonts.width(role, node.title.last()));
        }
        return std::min(width, kWidestTitle);
    }

    /// Each returns the size that the node's words need.
    QSizeF setWordsInColumn(SceneNode& node, const std::string& name) const {
        const double width = std::max({setTitle(node, name, TextRole::Name), captionRoom(),
                                       m_fonts.width(TextRole::Badge, node.note),
                                       m_fonts.width(TextRole::Caption, node.waysIn)});
        const int smallLines =
            int{m_options.figures} + int{!node.note.isEmpty()} + int{!node.waysIn.isEmpty()};
        return {width + 2 * kSidePadding, 2 * kNodePadding +
                                              node.title.size() * styleOf(TextRole::Name).lineHeight +
                                              smallLines * styleOf(TextRole::Caption).lineHeight};
    }

    QSizeF setWordsInLine(SceneNode& node, const std::string& name) const {
        double width =
            setTitle(node, name, node.isBox ? TextRole::Name : TextRole::CompactName) + 2 * kCompactPadding;
        if (!node.waysIn.isEmpty())
            width += kWordGap + m_fonts.width(TextRole::Caption, node.waysIn);
        if (!node.note.isEmpty())
            width += kWordGap + m_fonts.width(TextRole::Badge, node.note);
        return {std::max(width, 2 * kCompactHeight), compactHeight(node.title.size())};
    }

    double captionRoom() const {
        if (!m_options.figures)
            return 2 * kCompactHeight;
        const bool isFrames = m_graph.clock == Clock::Frames;
        const std::string widest =
            visitsText(isFrames ? 10 : 100, m_graph.shape) + (isFrames ? " · 0,000 frames" : " · 00:00");
        return m_fonts.width(TextRole::Caption, QString::fromStdString(widest));
    }

    QString captionOf(const GraphNode& node, double room) const {
        if (node.visits == 0)
            return QLatin1String(kNeverVisited);
        QString visits = QString::fromStdString(visitsText(node.visits, m_graph.shape));
        if (m_graph.clock == Clock::Order)
            return visits;
        const QString whole =
            visits + " · " + QString::fromStdString(formatDuration(node.totalNs, m_graph.clock));
        return std::isinf(room) || m_fonts.width(TextRole::Caption, whole) <= room ? whole : visits;
    }

    Scene& m_scene;
    const Graph& m_graph;
    const SceneOptions& m_options;
    const StateMap& m_map;
    const DiagramFonts& m_fonts;
};

constexpr double kRegionInset = 6;
/// With room for the badges of its first row.
constexpr double kRegionHeading = 25;
constexpr double kWidestRegion = 250;
constexpr double kChipHeight = 18;
constexpr double kChipGap = 4;
constexpr size_t kMostChips = 9;

/// A small machine's innermost states, and a large one's outermost.
std::vector<Index> statesToShow(const Graph& graph) {
    std::vector<bool> isParent(graph.nodes.size());
    for (const GraphNode& node : graph.nodes) {
        if (node.parent != kNone)
            isParent[node.parent] = true;
    }
    const bool isSmall = static_cast<size_t>(std::ranges::count(isParent, false)) <= kMostChips;
    std::vector<Index> shown;
    for (Index i = 0; i < graph.nodes.size() && shown.size() < kMostChips; ++i) {
        if (isSmall ? !isParent[i] : graph.nodes[i].parent == kNone)
            shown.push_back(i);
    }
    return shown;
}

/// Adds the region and its states. Returns its size.
QSizeF addRegion(Scene& scene, Index home, const Graph& graph, const DiagramFonts& fonts) {
    const Index index = scene.nodes.size();
    const std::string key = std::to_string(graph.machine.size()) + ' ' + graph.machine;
    SceneNode region{.role = SceneNode::Role::Region, .key = 'm' + key, .machine = graph.machine};
    region.title = {oneLine(fonts, TextRole::Badge, graph.machine, kWidestRegion * 0.6)};
    region.parent = home;
    region.colour = scene.nodes[home].colour;
    const std::vector<Index> shown = statesToShow(graph);
    if (graph.nodes.size() > kMostChips && shown.size() < graph.nodes.size())
        region.caption = QString::fromStdString(countOf(graph.nodes.size(), "state"));
    for (const GraphNode& state : graph.nodes)
        region.finding = std::max(region.finding, state.finding);
    QSizeF size(fonts.width(TextRole::Badge, region.title[0]) + kWordGap +
                    fonts.width(TextRole::Caption, region.caption) + 2 * kRegionInset,
                kRegionHeading);
    scene.nodes.push_back(std::move(region));

    QPointF next(kRegionInset, kRegionHeading);
    for (const Index state : shown) {
        const GraphNode& source = graph.nodes[state];
        SceneNode chip{SceneNode::Role::InnerState, 'i' + key + source.name, source.name, graph.machine};
        chip.title = {oneLine(fonts, TextRole::Caption, source.shortName, kWidestRegion - 4 * kRegionInset)};
        chip.colour = source.colour;
        chip.visited = source.visits > 0;
        chip.parent = index;
        chip.size = {std::ceil(fonts.width(TextRole::Caption, chip.title[0])) + 2 * kRegionInset,
                     kChipHeight};
        if (next.x() > kRegionInset && next.x() + chip.size.width() + kRegionInset > kWidestRegion)
            next = {kRegionInset, next.y() + kChipHeight + kChipGap};
        chip.offset = next;
        next.rx() += chip.size.width() + kChipGap;
        size = size.expandedTo({next.x() - kChipGap + kRegionInset, next.y() + kChipHeight + kRegionInset});
        scene.nodes.push_back(std::move(chip));
    }
    return {std::ceil(size.width()), size.height()};
}

} // namespace

double foldedHandleWidth(const DiagramFonts& fonts, const SceneNode& node) {
    return std::ceil(fonts.width(TextRole::Caption, QString::fromStdString(moreText(node.descendants)))) + 12;
}

void describeStates(Scene& scene, const SceneSource& source) {
    StateDescriber describer(scene, source);
    for (const Index index : scene.order) {
        if (scene.nodes[index].isState())
            describer.describe(index);
    }
}

void addRegions(Scene& scene, const SceneSource& source) {
    if (source.options.inner.empty())
        return;
    const Index first = scene.nodes.size();
    const HomeNodes homes(source.graph);
    for (const Graph& inner : source.options.inner) {
        const Index home = inner.machine == source.graph.machine ? kNone : homes.of(inner);
        if (home == kNone || scene.nodes[home].isHidden())
            continue;
        const Index region = scene.nodes.size();
        const QSizeF size = addRegion(scene, home, inner, source.fonts);
        QSizeF& around = scene.nodes[home].size;
        scene.nodes[region].size = size;
        scene.nodes[region].offset = {kRegionInset, around.height()};
        around = {std::max(around.width(), size.width() + 2 * kRegionInset),
                  around.height() + size.height() + kRegionInset};
    }
    for (Index i = first; i < scene.nodes.size(); ++i) {
        if (SceneNode& node = scene.nodes[i]; node.role == SceneNode::Role::Region)
            node.size.setWidth(scene.nodes[node.parent].size.width() - 2 * kRegionInset);
        scene.order.push_back(i);
    }
}

} // namespace inspector
