// A machine's transition graph with its statistics: the one value behind every diagram and table of states.
#pragma once

#include "history/history.h"

#include <optional>
#include <string_view>

namespace inspector {

enum class Severity : uint8_t { Off, Warning, Error };

/// How a node or edge stands against a flow file, or against another run.
enum class GraphStatus : uint8_t {
    Plain,
    /// The flow file has it, but no run took it. Its count is 0.
    Expected,
    /// The flow file does not allow it.
    Unexpected,
    /// Only the second of two compared runs has it.
    Gained,
    /// Only the first has it. Its count is the first run's.
    Lost,
};

struct GraphNode {
    /// State::name
    std::string name;
    /// These three follow from the names; see completeNodes(). `parent` is the node around it in a nested
    /// machine, or kNone.
    std::string shortName;
    Index parent = kNone;
    Index colour = 0;
    /// 0 for a state that is only declared or expected.
    uint64_t visits = 0;
    int64_t totalNs = 0;
    int64_t longestNs = 0;
    /// The mean of its timed `active` callbacks, else of the frames in which it was entered; or kUnknown.
    int64_t enterCostNs = kUnknown;
    /// How many of the runs that have ended did so with this state on top: where players quit.
    uint64_t endedHere = 0;
    std::shared_ptr<const Picture> picture;
    GraphStatus status = GraphStatus::Plain;
    /// The worst finding that names it.
    Severity finding = Severity::Off;
};

struct GraphEdge {
    /// Into Graph::nodes; kNone is the empty stack.
    Index from = kNone;
    Index to = kNone;
    /// Means nothing for an Expected edge.
    TransitionKind kind = TransitionKind::Push;
    bool forced = false;
    uint64_t count = 0;
    /// Its first and last transition, in the first history that has it; kNone if none has.
    Index first = kNone;
    Index last = kNone;
    GraphStatus status = GraphStatus::Plain;
    Severity finding = Severity::Off;
    Trigger trigger;
};

/// An Entry, by nodes. Several may join the same two.
struct GraphEntry {
    Index from = kNone;
    Index to = kNone;
    uint64_t count = 0;
    /// Into Graph::edges: that of the transitions which made it. Its ends differ where they entered several
    /// states at once, or one below the top.
    Index edge = kNone;
};

struct Graph {
    std::string machine;
    Shape shape = Shape::Stack;
    /// The machine that this one lives inside, if any, and Home::state.
    std::optional<std::string> homeMachine;
    std::string homeState;
    /// In play order, then the states that were never visited.
    std::vector<GraphNode> nodes;
    /// In the order first taken.
    std::vector<GraphEdge> edges;
    /// Only a stack has them.
    std::vector<GraphEntry> entries;
    /// The poorest among its histories: it says how to word durations.
    Clock clock = Clock::Time;
    /// How many histories have this machine.
    Index runs = 0;
    uint64_t instances = 0;
    uint64_t transitions = 0;

    /// kNone if there is none. Linear.
    Index findNode(std::string_view name) const;
};

struct GraphFilter {
    /// Only what happened in this range, ends included. Makes the work linear in the range's transitions.
    std::optional<int64_t> fromNs;
    std::optional<int64_t> toNs;
    /// Only the states within `radius` edges or entries of this one, in either direction. What is nested in
    /// it counts as it, and the parents of a state stay.
    std::optional<std::string> around;
    int radius = 1;
    /// Only the edges taken at least this often.
    uint64_t minCount = 0;
};

/// For whoever adds nodes: appends the parents that a nested machine's nodes lack, and gives every node its
/// parent, short name and colour.
void completeNodes(Graph& graph);

/// The machines' names, in the order first seen.
std::vector<std::string> machineNames(const std::vector<HistoryPtr>& histories);
/// Counts add up over the histories. Without a time range, the work does not grow with their length.
Graph buildGraph(const std::vector<HistoryPtr>& histories, std::string_view machine,
                 const GraphFilter& filter = {});

} // namespace inspector
