// `unexpected-transition`: an edge that the flow file's list does not have.
#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"

#include <map>
#include <set>
#include <tuple>

namespace inspector {
namespace {

class UnexpectedTransition : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange&) override {
        const FlowMachine* flow = context().flow(made.instance);
        if (!flow || made.after == kNone || (isFirstState(history(), transition) && !made.forced))
            return;
        const EdgeKey edge = edgeOf(history(), transition);
        const Shape shape = context().shape(made.instance);
        if (flow->listsPops && edge.forced)
            noteForced(transition, edge, shape);
        if (!needsListing(edge.kind, edge.forced))
            return;
        const bool isPop = edge.kind == TransitionKind::Pop;
        const auto [verdict, isNew] = m_allowed.try_emplace({edge.from, edge.to, isPop});
        if (isNew)
            verdict->second = flow->allows(flowEdgeOf(history(), edge), edge.kind, shape);
        if (verdict->second || (isPop && m_detours.contains({edge.to, edge.from})))
            return;
        if (!isPop)
            m_detours.emplace(edge.from, edge.to);
        const std::string message = (isPop ? "The game went back from " : "The game went from ") +
                                    context().name(edge.from) + " to " + context().name(edge.to) +
                                    ", which the flow file does not allow.";
        context().reportAt(transition, {.states = {edge.to, edge.from}, .message = message, .edge = edge});
    }

    void noteForced(Index transition, const EdgeKey& edge, Shape shape) {
        if (edge.kind != TransitionKind::Pop)
            m_detours.emplace(edge.from, edge.to);
        if (shape == Shape::Stack) {
            for (const Entry& entry : entriesOf(history(), transition))
                m_detours.emplace(entry.from, entry.to);
        }
    }

    /// By the edge's ends, and whether it is a pop.
    std::map<std::tuple<Index, Index, bool>, bool> m_allowed;
    /// The ways into a state that were forced or reported. A pop that goes back along one is no new mistake.
    std::set<std::pair<Index, Index>> m_detours;
};

} // namespace

const RuleFactory makeUnexpectedTransition = makeRule<UnexpectedTransition>;

} // namespace inspector
