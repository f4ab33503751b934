// `unexpected-transition`: an edge that the flow file's list does not have.
#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"

#include <map>

namespace inspector {
namespace {

class UnexpectedTransition : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange&) override {
        const FlowMachine* flow = context().flow(made.instance);
        if (!flow || made.after == kNone || isFirstState(history(), transition))
            return;
        const EdgeKey edge = edgeOf(history(), transition);
        if (!needsListing(edge.kind, edge.forced))
            return;
        const auto [verdict, isNew] = m_allowed.try_emplace({edge.from, edge.to});
        if (isNew)
            verdict->second = flow->allows(flowEdgeOf(history(), edge), context().shape(made.instance));
        if (verdict->second)
            return;
        const std::string message = "The game went from " + context().name(edge.from) + " to " +
                                    context().name(edge.to) + ", which the flow file does not allow.";
        context().reportAt(transition, {.states = {edge.to, edge.from}, .message = message, .edge = edge});
    }

    std::map<std::pair<Index, Index>, bool> m_allowed;
};

} // namespace

const RuleFactory makeUnexpectedTransition = makeRule<UnexpectedTransition>;

} // namespace inspector
