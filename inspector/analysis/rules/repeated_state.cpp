// `duplicate` and `growth`: one state is on the stack more than once.
#include "analysis/rules/rule.h"
#include "words/labels.h"

namespace inspector {
namespace {

std::string duplicateText(Index, Shape shape) {
    if (shape == Shape::Set)
        return " was opened while it was already open.";
    return " was pushed while it was already on the stack.";
}

std::string growthText(Index copies, Shape shape) {
    if (shape == Shape::Set)
        return " is open " + countOf(copies, "time") + ": it is opened again and again, and not closed.";
    return " is on the stack " + countOf(copies, "time") + ": it is pushed again and again, and not popped.";
}

/// The two rules differ in their words, and in that only `growth` has a threshold.
template <std::string (*describe)(Index copies, Shape shape)>
class RepeatedState : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        if (made.forced)
            return;
        for (const Index visit : change.entered) {
            const Index state = history().visit(visit).state;
            // Visits that began in the same transition count once each, up to this one.
            Index copies = 0;
            for (Index layer = made.after; layer != kNone; layer = history().layer(layer).below)
                copies += stateOf(history(), layer) == state && history().layer(layer).visit <= visit;
            if (copies > 1 && !history().state(state).name.empty() &&
                copies >= context().threshold(made.instance, state))
                context().reportAt(transition, {.states = {state},
                                                .message = context().name(state) +
                                                           describe(copies, context().shape(made.instance))});
        }
    }
};

} // namespace

const RuleFactory makeDuplicate = makeRule<RepeatedState<duplicateText>>;
const RuleFactory makeGrowth = makeRule<RepeatedState<growthText>>;

} // namespace inspector
