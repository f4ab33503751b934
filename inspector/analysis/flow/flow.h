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
    RuleSettings rules;
};

/// No name stands for the empty stack.
struct FlowEdge {
    std::optional<std::string> from;
    std::optional<std::string> to;
    auto operator<=>(const FlowEdge&) const = default;
};

/// A machine's `transitions`: each once, in the order first listed.
class FlowEdges {
public:
    void add(const FlowEdge& edge);
    /// Those that stand for this edge, the closest first: itself, and in a nested machine those from and to
    /// the parents of its ends.
    std::vector<FlowEdge> covering(const FlowEdge& edge, Shape shape) const;

    size_t size() const { return m_edges.size(); }
    auto begin() const { return m_edges.begin(); }
    auto end() const { return m_edges.end(); }

private:
    std::vector<FlowEdge> m_edges;
    std::map<std::optional<std::string>, std::set<std::optional<std::string>>> m_targets;
};

struct FlowMachine {
    /// It goes before what the game said.
    std::optional<Shape> shape;
    /// The words for the arrows of those `transitions` that have any.
    std::map<FlowEdge, std::string> labels;
    /// Without a list, every edge is allowed.
    std::optional<FlowEdges> transitions;
    std::map<std::string, FlowState, std::less<>> states;
    RuleSettings rules;

    /// For an edge that needs listing. In a nested machine, listing a parent lists all that is in it.
    bool allows(const FlowEdge& edge, Shape actualShape) const;
};

struct Flow {
    std::map<std::string, FlowMachine, std::less<>> machines;
    RuleSettings rules;

    ShapeChoices shapes() const;
};

/// Pops, forced transitions and a set's changes are always allowed, as are an instance's first state and
/// emptying the stack.
inline bool needsListing(TransitionKind kind, bool forced) {
    return kind != TransitionKind::Pop && kind != TransitionKind::Open && kind != TransitionKind::Close &&
           !forced;
}
bool isFirstState(const History& history, Index transition);
FlowEdge flowEdgeOf(const History& history, const EdgeKey& edge);
FlowEdge flowEdgeOf(const Graph& graph, const GraphEdge& edge);

constexpr size_t kMaxFlowFileSize = size_t{4} << 20;
/// The error begins with "LINE:COLUMN: ".
Result<Flow> parseFlow(std::string_view bytes);
/// Writes what learnFlow() finds: the shapes, the transitions, and the states with `modal` and `pauses`.
std::string writeFlow(const Flow& flow);
/// The flow that these runs satisfy.
Flow learnFlow(const std::vector<HistoryPtr>& histories);

/// Adds the states and edges that the flow expects and no run reached, marks the edges that it does not
/// allow, and gives edges its labels. `histories` are those that the graph was built from.
void applyFlow(Graph& graph, const Flow& flow, const std::vector<HistoryPtr>& histories);

} // namespace inspector
