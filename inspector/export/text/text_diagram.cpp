#include "export/text/text_diagram.h"

#include "diagram/scene.h"
#include "diagram/theme.h"
#include "history/nested_edges.h"
#include "history/state_map.h"
#include "words/diagram_labels.h"
#include "words/rows.h"

#include <map>
#include <tuple>
#include <unordered_map>

namespace inspector {
namespace {

/// How many IDs have been made from each stem.
using StemUses = std::unordered_map<std::string, int>;

std::string makeId(char prefix, std::string_view name, StemUses& stems) {
    constexpr size_t kLongest = 40;
    std::string stem{prefix, '_'};
    std::ranges::copy_if(name.substr(0, kLongest), std::back_inserter(stem), isLetterOrDigit);
    // A stem has no second underscore, so a numbered ID is never another's stem.
    const int uses = ++stems[stem];
    return uses == 1 ? stem : stem + '_' + std::to_string(uses);
}

/// Mixed with white, keeping `percent` of the colour.
std::string hexOf(const QColor& colour, int percent) {
    const auto paler = [&](int channel) { return 255 - (255 - channel) * percent / 100; };
    return QColor(paler(colour.red()), paler(colour.green()), paler(colour.blue())).name().toStdString();
}

class DiagramMaker {
public:
    DiagramMaker(const Graph& graph, const ExportOptions& options)
        : m_graph(graph), m_options(options), m_isMap(options.view == DiagramView::Map),
          m_map(m_isMap && graph.shape == Shape::Stack ? makeStateMap(graph) : StateMap()) {}

    TextDiagram make(StemUses& stems) {
        m_diagram = {makeId('m', m_graph.machine, stems), m_graph.machine};
        for (Index node = 0; node < m_graph.nodes.size(); ++node)
            m_diagram.nodes.push_back(nodeOf(node, stems));
        for (Index node = 0; node < m_graph.nodes.size(); ++node)
            scopeOf(m_graph.nodes[node].parent).nodes.push_back(node);
        if (m_graph.shape == Shape::Nested) {
            addLiftedEdges();
        } else if (m_isMap) {
            addMainWays();
        } else {
            for (const GraphEdge& edge : m_graph.edges)
                m_diagram.outermost.edges.push_back(edgeOf(edge));
        }
        if (m_map.nodes.empty())
            orient();
        return std::move(m_diagram);
    }

private:
    TextScope& scopeOf(Index parent) {
        return parent == kNone ? m_diagram.outermost : m_diagram.nodes[parent].inner;
    }

    std::string noteOf(Index index) const {
        const GraphNode& state = m_graph.nodes[index];
        if (state.visits == 0)
            return kNeverVisited;
        std::vector<std::string> notes;
        if (m_options.figures || state.status != GraphStatus::Plain)
            notes.push_back(nodeNote(m_graph, state));
        if (!m_map.nodes.empty())
            notes.push_back(waysInText(m_map.nodes[index]));
        if (m_isMap && m_graph.shape == Shape::Set && m_options.figures)
            notes.push_back(visitsText(state.visits, m_graph.shape));
        std::erase(notes, "");
        return joined(notes, ", ");
    }

    TextDiagram::Node nodeOf(Index index, StemUses& stems) const {
        const GraphNode& state = m_graph.nodes[index];
        // The box around a nested state tells the rest of its path.
        const std::string name = m_graph.shape == Shape::Nested ? splitPath(state.name).back()
                                 : m_isMap                      ? state.shortName
                                                                : state.name;
        TextDiagram::Node node{makeId('s', state.name, stems), shownLines(name), noteOf(index)};
        node.absent = state.visits == 0 || state.status == GraphStatus::Lost;
        const QColor colour = Theme::light().stateColour(state.colour);
        node.colour = hexOf(colour, 100);
        node.fill = hexOf(colour, node.absent ? 0 : 14);
        return node;
    }

    TextEdge edgeOf(const GraphEdge& source) const {
        const EdgeLabels labels = m_options.labels.value_or(EdgeLabels::Kind);
        const bool expected = source.status == GraphStatus::Expected;
        TextEdge edge{source.from, source.to};
        const bool hasTrigger =
            labels == EdgeLabels::Trigger && source.trigger.source != Trigger::Source::None;
        (hasTrigger ? edge.trigger : edge.label) = edgeLabel(source, labels);
        if (source.count > 1 && m_options.figures && labels != EdgeLabels::None)
            edge.label += " ×" + std::to_string(source.count);
        if (const std::string status = statusSpan(source.status).text; !status.empty())
            edge.label += hasTrigger || !edge.label.empty() ? " (" + status + ')' : status;

        edge.isPop = source.kind == TransitionKind::Pop && !expected;
        if (source.status != GraphStatus::Plain)
            edge.style = expected || source.status == GraphStatus::Lost ? "dashed" : "bold";
        if (source.status != GraphStatus::Plain && !expected)
            edge.colour = source.status == GraphStatus::Gained ? "#17794a" : "#c4352b";
        if (source.forced)
            edge.style = "dotted";
        return edge;
    }

    /// A set has none. What a flow file or a comparison marks stays, since the reader is looking for it.
    void addMainWays() {
        std::vector<bool> isDrawn(m_graph.edges.size());
        for (const Index node : m_map.order) {
            const GraphEntry& way = m_map.nodes[node].way;
            if (way.edge == kNone || m_map.nodes[node].isHub)
                continue;
            GraphEdge edge = m_graph.edges[way.edge];
            isDrawn[way.edge] = isDrawn[way.edge] || (edge.from == way.from && edge.to == node);
            // Of the steps by which one transition entered several states, the first tells why.
            if (edge.from != way.from)
                edge = {.kind = TransitionKind::Push, .forced = edge.forced, .status = edge.status};
            std::tie(edge.from, edge.to, edge.count) = std::tuple(way.from, node, way.count);
            m_diagram.outermost.edges.push_back(edgeOf(edge));
        }
        for (Index edge = 0; edge < m_graph.edges.size(); ++edge) {
            if (!isDrawn[edge] && m_graph.edges[edge].status != GraphStatus::Plain)
                m_diagram.outermost.edges.push_back(edgeOf(m_graph.edges[edge]));
        }
    }

    /// Edges that join the same siblings are one, with the words of the commonest and the sum of their
    /// counts.
    void addLiftedEdges() {
        const auto parentOf = [this](Index node) {
            return node == kNone ? kNone : m_graph.nodes[node].parent;
        };
        struct Line {
            Index scope;
            GraphEdge edge;
            uint64_t count = 0;
        };
        std::vector<Line> lines;
        std::map<std::tuple<Index, Index, bool, GraphStatus>, size_t> places;
        for (GraphEdge edge : m_graph.edges) {
            const auto [from, to] = liftedEnds(edge.from, edge.to, parentOf);
            const Index scope = parentOf(to) == from ? from : parentOf(from);
            edge.from = from == scope ? kNone : from;
            edge.to = to == scope ? kNone : to;
            const auto [place, isNew] =
                places.try_emplace({from, to, edge.forced, edge.status}, lines.size());
            if (isNew)
                lines.push_back({scope, edge});
            Line& line = lines[place->second];
            line.count += edge.count;
            if (std::pair(edge.trigger.source, edge.count) >
                std::pair(line.edge.trigger.source, line.edge.count))
                line.edge = edge;
        }
        for (Line& line : lines) {
            line.edge.count = line.count;
            scopeOf(line.scope).edges.push_back(edgeOf(line.edge));
        }
    }

    void orient() {
        std::vector<std::pair<Index, Index>> pairs;
        for (const TextEdge& edge : m_diagram.outermost.edges) {
            if (edge.from != kNone && edge.to != kNone)
                pairs.emplace_back(edge.from, edge.to);
        }
        m_diagram.big = m_diagram.outermost.nodes.size() > kMostStatesInPlayOrder;
        const std::vector<Index> distances = distancesFromFirst(m_diagram.nodes.size(), pairs);
        const auto orderOf = [&](Index node) { return std::pair(m_diagram.big ? distances[node] : 0, node); };
        const auto orientAll = [&](TextScope& scope) {
            for (TextEdge& edge : scope.edges)
                edge.backward =
                    edge.from != kNone && edge.to != kNone && orderOf(edge.to) < orderOf(edge.from);
        };
        orientAll(m_diagram.outermost);
        for (TextDiagram::Node& node : m_diagram.nodes)
            orientAll(node.inner);
    }

    const Graph& m_graph;
    const ExportOptions& m_options;
    bool m_isMap;
    /// Empty unless it is the map of a stack.
    StateMap m_map;
    TextDiagram m_diagram;
};

/// Which of the graphs lives in which.
struct Homes {
    struct Inner {
        size_t graph;
        Index node;
    };
    /// By graph.
    std::vector<std::vector<Inner>> inner;
    std::vector<bool> isInside;
};

Homes homesOf(const std::vector<Graph>& graphs) {
    std::unordered_map<std::string_view, std::vector<size_t>> byHome;
    for (size_t index = 0; index < graphs.size(); ++index) {
        if (graphs[index].homeMachine)
            byHome[*graphs[index].homeMachine].push_back(index);
    }
    Homes homes{std::vector<std::vector<Homes::Inner>>(graphs.size()), std::vector<bool>(graphs.size())};
    for (size_t outer = 0; outer < graphs.size(); ++outer) {
        const HomeNodes nodes(graphs[outer]);
        for (const size_t inner : byHome[graphs[outer].machine]) {
            if (const Index node = nodes.of(graphs[inner]); node != kNone) {
                homes.inner[outer].push_back({inner, node});
                homes.isInside[inner] = true;
            }
        }
    }
    return homes;
}

/// Moves the diagrams of the machines that live in this one into its states, and theirs into them.
void adoptRegions(size_t outer, const Homes& homes, std::vector<TextDiagram>& diagrams,
                  std::vector<bool>& isPlaced) {
    isPlaced[outer] = true;
    for (const auto& [inner, node] : homes.inner[outer]) {
        if (!isPlaced[inner]) {
            adoptRegions(inner, homes, diagrams, isPlaced);
            diagrams[outer].nodes[node].regions.push_back(std::move(diagrams[inner]));
        }
    }
}

} // namespace

std::vector<TextDiagram> textDiagramsOf(const ExportContext& context) {
    const std::vector<Graph> graphs = context.graphs();
    StemUses stems;
    std::vector<TextDiagram> diagrams;
    diagrams.reserve(graphs.size());
    for (const Graph& graph : graphs)
        diagrams.push_back(DiagramMaker(graph, context.options).make(stems));

    const Homes homes = homesOf(graphs);
    std::vector<TextDiagram> outermost;
    std::vector<bool> isPlaced(graphs.size());
    // The second round is for merged runs that disagree on which machine is inside which.
    for (const bool evenIfInside : {false, true}) {
        for (size_t index = 0; index < graphs.size(); ++index) {
            if (isPlaced[index] || (!evenIfInside && homes.isInside[index]))
                continue;
            adoptRegions(index, homes, diagrams, isPlaced);
            outermost.push_back(std::move(diagrams[index]));
        }
    }
    return outermost;
}

bool readsLeftToRight(const ExportOptions& options) {
    return options.leftToRight || options.view == DiagramView::Map;
}

std::string escapedLines(const std::vector<std::string>& lines, std::string_view lineBreak,
                         std::string (*escape)(char)) {
    std::string text;
    for (const std::string& line : lines) {
        if (&line != &lines.front())
            text += lineBreak;
        for (const char c : line) {
            const std::string escaped = static_cast<unsigned char>(c) < 0x80 ? escape(c) : std::string();
            text += escaped.empty() ? std::string_view(&c, 1) : escaped;
        }
    }
    return text;
}

bool isLetterOrDigit(char c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

} // namespace inspector
