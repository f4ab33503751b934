// What a diagram shows of a Graph: its nodes and edges with their words and sizes, but no positions yet.
//
// The way to a picture: makeScene(), a Layout from layout.h, then paintDiagram() from painter.h. All of it
// needs a QGuiApplication, for fonts, and may run on any thread. Lengths are pixels at a zoom of 1.
#pragma once

#include "history/graph.h"

#include <QImage>
#include <QSizeF>
#include <QStringList>

namespace inspector {

/// With more states, ranks in the order first seen make so many long edges that Graphviz takes minutes, so
/// they go by distance instead.
constexpr size_t kMostStatesInPlayOrder = 30;
/// Too large for Graphviz to lay out with edge labels in good time.
constexpr bool isBigGraph(size_t nodes, size_t edges) {
    return nodes > 80 || edges > 160;
}
/// The distance of each node from node 0. In a big graph edges count either way, which leaves no long ones.
/// Each part that node 0 does not reach counts from its own first node.
std::vector<Index> distancesFromFirst(Index nodes, const std::vector<std::pair<Index, Index>>& edges);

struct SceneNode {
    /// Start and End stand for the empty stack, as the source and as the target of edges.
    enum class Role : uint8_t { State, Start, End };
    Role role = Role::State;
    /// Identifies it among the scenes of one machine.
    std::string key;
    /// The state's name; empty for Start and End.
    std::string name;
    /// The name as it is drawn: wrapped, with control characters made visible, and cut short if it is huge.
    QStringList title;
    /// "3 visits · 21 s", "never visited"
    QString caption;
    /// A further line, or empty: "4 of 12 runs ended here", "+ gained".
    QString note;
    uint32_t colour = 0;
    bool visited = true;
    GraphStatus status = GraphStatus::Plain;
    Severity finding = Severity::Off;
    /// Null unless pictures are asked for and the state has one.
    QImage picture;
    /// It leaves room for growing counts, so they never change it.
    QSizeF size;

    bool isState() const { return role == Role::State; }
};

struct SceneEdge {
    /// Identifies it among the scenes of one machine.
    std::string key;
    /// Into Scene::nodes.
    Index from = 0;
    Index to = 0;
    /// Into Graph::edges: the edge itself and, for a two-headed one, the pop that undoes this push.
    Index edge = kNone;
    Index pop = kNone;
    /// It is a pop that has no push to share a line with.
    bool isPop = false;
    bool forced = false;
    /// Of `edge`.
    uint64_t count = 0;
    GraphStatus status = GraphStatus::Plain;
    Severity finding = Severity::Off;
    /// "push ×4", and on a second line what sets it apart, such as "not allowed".
    QStringList label;
    /// It leaves room for a growing count.
    QSizeF labelSize;
};

struct Scene {
    /// Graph::nodes, at the same indexes; then Start and End where edges need them.
    std::vector<SceneNode> nodes;
    std::vector<SceneEdge> edges;
    /// Too large for edge labels: only a highlighted edge shows its own.
    bool big = false;
    /// Equal for two scenes exactly when one's Layout serves the other. Counts, times and findings are no
    /// part of it.
    uint64_t shape = 0;

    /// Each gives kNone if there is none, and is linear.
    Index findState(std::string_view name) const;
    /// The edge that draws this one of Graph::edges.
    Index edgeDrawing(Index graphEdge) const;
};

/// With `pictures`, each state that has a picture is shown as that picture.
Scene makeScene(const Graph& graph, bool pictures = false);

/// Shares the picture's pixels, and keeps them alive. Null for null.
QImage imageOf(const std::shared_ptr<const Picture>& picture);
/// The image as a PNG in a `data:` address.
QString dataUrlOf(const QImage& image);

} // namespace inspector
