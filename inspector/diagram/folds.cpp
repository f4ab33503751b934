#include "diagram/folds.h"

#include "diagram/layout/layout.h"

#include <algorithm>
#include <utility>

namespace inspector {
namespace {

/// The states that can fold, the nearest to `centre` first, and each after its parent.
std::vector<Index> foldableByDistance(const Scene& scene, Index centre) {
    std::vector<Index> distances(scene.nodes.size(), kNone);
    Index steps = 0;
    for (Index node = centre; node != kNone; node = scene.nodes[node].parent)
        distances[node] = steps++;
    std::vector<Index> foldable;
    for (const Index index : scene.order) {
        const SceneNode& node = scene.nodes[index];
        if (distances[index] == kNone)
            distances[index] = node.parent == kNone ? steps + 1 : distances[node.parent] + 1;
        if (node.descendants > 0)
            foldable.push_back(index);
    }
    std::ranges::stable_sort(foldable, {}, [&](Index node) { return distances[node]; });
    return foldable;
}

class FoldChooser {
public:
    FoldChooser(const Graph& graph, SceneOptions options, QSizeF room)
        : m_graph(graph), m_options(std::move(options)), m_chosen(std::exchange(m_options.folded, {})),
          m_whole(makeScene(graph, m_options)), m_room(room / kLegibleZoom) {}

    std::set<std::string> choose(const std::vector<std::string>& open) {
        listCandidates(open);
        if (m_candidates.empty() || fits(sizeWith(m_candidates.size())))
            return foldsWith(m_candidates.size());
        // What must be shown may be too large already, and then there is room beside it.
        m_room = m_room.expandedTo(sizeWith(0));
        size_t fitting = 0;
        for (size_t tooMany = m_candidates.size(); tooMany - fitting > 1;) {
            const size_t trial = std::min((fitting + tooMany) / 2, 2 * fitting + 8);
            (fits(sizeWith(trial)) ? fitting : tooMany) = trial;
        }
        m_options.folded = foldsWith(fitting);
        unfoldWhatElseFits(fitting + 1);
        return m_options.folded;
    }

private:
    void listCandidates(const std::vector<std::string>& open) {
        std::vector<bool> staysOpen(m_whole.nodes.size());
        for (const std::string& name : open) {
            const Index state = m_whole.findState(name);
            for (Index node = state; node != kNone; node = m_whole.nodes[node].parent) {
                staysOpen[node] = true;
                if (node != state)
                    m_chosen.erase(m_whole.nodes[node].name);
            }
        }
        m_candidates = foldableByDistance(m_whole, open.empty() ? kNone : m_whole.findState(open[0]));
        std::erase_if(m_candidates, [&](Index node) {
            return staysOpen[node] || m_chosen.contains(m_whole.nodes[node].name);
        });
    }

    /// With the first `unfolded` candidates open.
    std::set<std::string> foldsWith(size_t unfolded) const {
        std::set<std::string> folds = m_chosen;
        for (size_t i = unfolded; i < m_candidates.size(); ++i)
            folds.insert(m_whole.nodes[m_candidates[i]].name);
        return folds;
    }

    QSizeF size() const { return layOut(makeScene(m_graph, m_options)).bounds().size(); }
    bool fits(QSizeF size) const {
        return size.width() <= m_room.width() && size.height() <= m_room.height();
    }

    QSizeF sizeWith(size_t unfolded) {
        m_options.folded = foldsWith(unfolded);
        return size();
    }

    /// A smaller branch may fit where a nearer one did not. Each try is a layout, so a large graph gets few.
    void unfoldWhatElseFits(size_t first) {
        size_t tries = std::min<size_t>(20, 2000 / m_whole.nodes.size());
        for (size_t i = first; i < m_candidates.size() && tries > 0; ++i) {
            const SceneNode& node = m_whole.nodes[m_candidates[i]];
            if (node.parent != kNone && m_options.folded.contains(m_whole.nodes[node.parent].name))
                continue;
            --tries;
            m_options.folded.erase(node.name);
            if (!fits(size()))
                m_options.folded.insert(node.name);
        }
    }

    const Graph& m_graph;
    SceneOptions m_options;
    /// The folds that the caller came with.
    std::set<std::string> m_chosen;
    Scene m_whole;
    QSizeF m_room;
    std::vector<Index> m_candidates;
};

} // namespace

std::set<std::string> foldsToFit(const Graph& graph, SceneOptions options, QSizeF room,
                                 const std::vector<std::string>& open) {
    return FoldChooser(graph, std::move(options), room).choose(open);
}

} // namespace inspector
