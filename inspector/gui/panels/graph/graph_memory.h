// What is kept of a game's graphs between runs, so that a restarted game keeps its picture.
#pragma once

#include "diagram/layout/layout.h"
#include "gui/panels/view_model.h"

namespace inspector {

/// How the user wants a machine drawn.
struct GraphChoices {
    /// Without these two, the graph's size and the room decide.
    std::optional<DiagramView> view;
    std::optional<bool> leftToRight;
    EdgeLabels labels = EdgeLabels::Trigger;
    bool operator==(const GraphChoices&) const = default;
};

struct MachineMemory {
    struct State {
        std::string name;
        Index colour = 0;
    };
    /// Both in the order first played.
    std::vector<State> states;
    std::vector<NamedEdge> edges;
    /// In the graph that runs downwards, and in the one from left to right.
    PlacedPositions placed;
    PlacedPositions placedAcross;
    GraphChoices choices;

    PlacedPositions& placedIn(bool leftToRight) { return leftToRight ? placedAcross : placed; }
};
using GraphMemory = std::map<std::string, MachineMemory>;

/// Adds what the game itself played, up to a limit. Returns whether anything was new.
bool rememberGraph(MachineMemory& memory, const Graph& graph);
/// The graph in the remembered order, with what only earlier runs played at a count of 0.
Graph withRemembered(const Graph& graph, const MachineMemory& memory);
/// The same order, with nothing added.
Graph inRememberedOrder(Graph graph, const MachineMemory& memory);
/// Whether withRemembered() added the edge.
bool isOnlyRemembered(const GraphEdge& edge);

QByteArray writeMemory(const GraphMemory& memory);
/// Leaves out whatever makes no sense.
GraphMemory readMemory(const QByteArray& bytes);

} // namespace inspector
