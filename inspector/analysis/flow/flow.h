// The flow file: what a game is expected to do, and how strictly each rule judges it.
#pragma once

#include "base/result.h"
#include "history/graph.h"

#include <map>
#include <set>

namespace inspector {

/// What is not set is inherited: a state's from its machine, a machine's from the file, then the rule's own.
struct RuleSetting {
    std::optional<Severity> severity;
    std::optional<double> threshold;
};
using RuleSettings = std::map<std::string, RuleSetting, std::less<>>;

struct FlowState {
    /// No input may reach the layers under it.
    bool modal = false;
    /// No simulation time may reach the layers under it.
    bool pauses = false;
    /// It is meant to have no way out.
    bool final = false;
    /// No visit of it may last longer.
    std::optional<double> maxSeconds;
    /// The machines that must not change while it is present, each with its "LINE:COLUMN: " in the file.
    std::map<std::string, std::string, std::less<>> blocks;
    RuleSettings rules;
};

/// No name stands for the empty stack.
struct FlowEdge {
    std::optional<std::string> from;
    std::optional<std::string> to;
    auto operator<=>(const FlowEdge&) const = default;
};

/// As an end of a listed edge: any state, or the empty stack.
constexpr std::string_view kAnyState = "*";

/// A machine's `transitions`: each once, in the order first listed.
class FlowEdges {
public:
    void add(const FlowEdge& edge);
    bool contains(const FlowEdge& edge) const;

    size_t size() const { return m_edges.size(); }
    auto begin() const { return m_edges.begin(); }
    auto end() const { return m_edges.end(); }

private:
    std::vector<FlowEdge> m_edges;
    std::map<std::optional<std::string>, std::set<std::optional<std::string>>> m_targets;
};

/// One finding that is not to be reported.
struct IgnoredFinding {
    std::string rule;
    /// The names of its Finding::states.
    std::vector<std::string> states;
    auto operator<=>(const IgnoredFinding&) const = default;
};
/// A finding about an edge names the state entered, then the one left.
std::vector<std::string> statesOfEdge(const FlowEdge& edge);

struct FlowMachine {
    /// It goes before what the game said.
    std::optional<Shape> shape;
    /// The words for the arrows of those `transitions` that have any.
    std::map<FlowEdge, std::string> labels;
    /// Without a list, every edge is allowed.
    std::optional<FlowEdges> transitions;
    /// Pops need listing too.
    bool listsPops = false;
    std::map<std::string, FlowState, std::less<>> states;
    RuleSettings rules;
    std::set<IgnoredFinding> ignored;

    /// Whether it is kAnyState, which it is not if `states` has a state of that name.
    bool isWildcard(const std::optional<std::string>& end) const;
    /// The listed edges that stand for this one, the closest first: itself, in a nested machine those from
    /// and to the parents of its ends, and those with a wildcard.
    std::vector<FlowEdge> covering(const FlowEdge& edge, Shape actualShape) const;
    /// For an edge that needs listing. A pop may also go back along a listed edge.
    bool allows(const FlowEdge& edge, TransitionKind kind, Shape actualShape) const;
    /// Whether `ignore` has the `unexpected-transition` of this edge.
    bool ignores(const FlowEdge& edge) const;
};

struct Flow {
    std::map<std::string, FlowMachine, std::less<>> machines;
    RuleSettings rules;

    ShapeChoices shapes() const;
};

/// Forced transitions and a set's changes are always allowed, as are an instance's first state and emptying
/// the stack.
inline bool needsListing(TransitionKind kind, bool forced) {
    return kind != TransitionKind::Open && kind != TransitionKind::Close && !forced;
}
/// The graph's edges for which that holds. `histories` are those that the graph was built from.
std::vector<Index> listableEdges(const Graph& graph, const std::vector<HistoryPtr>& histories);
bool isFirstState(const History& history, Index transition);
FlowEdge flowEdgeOf(const History& history, const EdgeKey& edge);
FlowEdge flowEdgeOf(const Graph& graph, const GraphEdge& edge);

constexpr size_t kMaxFlowFileSize = size_t{4} << 20;
/// The error begins with "LINE:COLUMN: ".
Result<Flow> parseFlow(std::string_view bytes);
/// Writes what learnFlow() finds: the shapes, the transitions, `pops`, and the states with `modal` and
/// `pauses`.
std::string writeFlow(const Flow& flow);
/// The flow that these runs satisfy.
Flow learnFlow(const std::vector<HistoryPtr>& histories);

/// The listed edges that the game took by itself.
std::set<FlowEdge> takenEdges(const Graph& graph, const FlowMachine& machine);
/// Adds the states and edges that the flow expects and no run reached, marks the edges that it does not
/// allow, and gives edges its labels. `histories` are those that the graph was built from.
void applyFlow(Graph& graph, const Flow& flow, const std::vector<HistoryPtr>& histories);

} // namespace inspector
