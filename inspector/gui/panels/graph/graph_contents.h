// Decides what the graph panel draws: the model's graph, with what is remembered, in the chosen view.
#pragma once

#include "gui/panels/graph/graph_memory.h"

#include <functional>

namespace inspector {

/// The state whose neighbourhood is shown alone, and how many steps that reaches.
struct GraphFocus {
    std::string state;
    int radius = 1;
    auto operator<=>(const GraphFocus&) const = default;
};

/// What a drawing is of. Each has its own zoom and folds, which the runs of a game share.
struct Subject {
    std::string game;
    std::string machine;
    Shape shape = Shape::Stack;
    DiagramView view = DiagramView::Graph;
    bool leftToRight = false;
    std::optional<GraphFocus> focus;
    auto operator<=>(const Subject&) const = default;

    bool canFold() const {
        return shape == Shape::Nested || (shape == Shape::Stack && view == DiagramView::Map);
    }
    bool canBePlaced() const { return shape == Shape::Stack && view == DiagramView::Graph && !focus; }
};

struct Drawing {
    Subject subject;
    Graph graph;
    /// The first nodes of the graph, which some run has played.
    size_t remembered = 0;
    SceneOptions options;
    Scene scene;
};

struct GraphContents {
    GraphMemory memory;
    bool pictures = false;
    /// The run is one of the game itself, rather than a file. Only such runs are remembered, and filled in.
    bool isPlayed = true;
    std::optional<GraphFocus> focus;

    GraphChoices choicesOf(const std::string& machine) const;
    /// Adds the model's graph to the memory, if it belongs there. Returns whether anything was new.
    bool learn(const ViewModel& model);
    /// Whether a full graph of that many states can be read, as far as is known.
    using IsLegible = std::function<bool(const Subject&, size_t states)>;
    /// With no folds and no scene yet. Where the user has left the choice, a full graph that cannot be read
    /// is turned left to right, and failing that gives way to the map.
    Drawing drawingOf(const ViewModel& model, const IsLegible& isLegible) const;
};

/// Makes the drawing's scene from the rest of it.
void completeScene(Drawing& drawing);
/// The state of `outer` that a Home::state means, or kNone.
Index findHomeState(const Graph& outer, const std::string& homeState);

} // namespace inspector
