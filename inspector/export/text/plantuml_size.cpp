#include "export/text/plantuml_size.h"

#include "diagram/layout/layers.h"

#include <unordered_map>

namespace inspector {
namespace {

// Measured with PlantUML 1.2020.2, less the gaps that layOutLayers() leaves anyway.
constexpr double kLetterWidth = 8;
constexpr double kStateHeight = 40;
constexpr double kMargin = 20;
constexpr double kLabelLength = 30;
/// The share of the limit from which an estimate is too close to it.
constexpr double kCaution = 0.75;
/// More arrows than this between siblings hardly ever fit: PlantUML spreads a tangle wide.
constexpr size_t kMostEdges = 90;

class Estimator {
public:
    explicit Estimator(bool leftToRight) : m_leftToRight(leftToRight) {}

    /// Side by side, as nothing joins them.
    QSizeF sizeOf(const std::vector<TextDiagram>& diagrams) const {
        QSizeF all(0, 0);
        for (const TextDiagram& diagram : diagrams)
            all = beside(all, framed(sizeOf(diagram, diagram.outermost)) + QSizeF(2 * kMargin, 0));
        return all;
    }

private:
    static QSizeF framed(QSizeF inside) { return inside + QSizeF(2 * kMargin, kStateHeight + kMargin); }

    QSizeF beside(QSizeF first, QSizeF second) const {
        const QSizeF larger = first.expandedTo(second);
        return m_leftToRight ? QSizeF(larger.width(), first.height() + second.height())
                             : QSizeF(first.width() + second.width(), larger.height());
    }

    QSizeF sizeOf(const TextDiagram& diagram, const TextDiagram::Node& node) const {
        size_t letters = node.note.size();
        for (const std::string& line : node.lines)
            letters = std::max(letters, line.size());
        QSizeF size(kLetterWidth * static_cast<double>(letters) + kMargin, kStateHeight);
        if (node.isComposite())
            size = size.expandedTo(framed(beside(sizeOf(diagram, node.inner), sizeOf(node.regions))));
        return size + QSizeF(kMargin, kMargin);
    }

    QSizeF sizeOf(const TextDiagram& diagram, const TextScope& scope) const {
        if (scope.edges.size() > kMostEdges)
            return {kPlantUmlLongestSide, kPlantUmlLongestSide};
        // The first two are the start and the end.
        std::vector<QSizeF> sizes(2, {kMargin, kMargin});
        std::unordered_map<Index, Index> places;
        for (const Index node : scope.nodes) {
            places[node] = sizes.size();
            sizes.push_back(sizeOf(diagram, diagram.nodes[node]));
        }
        std::vector<LayerLink> links;
        for (const TextEdge& edge : scope.edges) {
            const auto letters = static_cast<double>(edge.trigger.size() + edge.label.size());
            const Index from = edge.from == kNone ? 0 : places[edge.from];
            const Index to = edge.to == kNone ? 1 : places[edge.to];
            if (from != to)
                links.push_back({from, to, {kLetterWidth * letters + 1, kLabelLength}});
        }
        return layOutLayers(sizes, std::move(links), m_leftToRight).size;
    }

    bool m_leftToRight;
};

} // namespace

bool mayBeCutOffByPlantUml(const std::vector<TextDiagram>& diagrams, bool leftToRight) {
    const QSizeF size = Estimator(leftToRight).sizeOf(diagrams);
    return std::max(size.width(), size.height()) > kCaution * kPlantUmlLongestSide;
}

} // namespace inspector
