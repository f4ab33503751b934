// `duplicate` and `growth`: one state is on the stack more than once.
#include "analysis/rules/rule.h"
#include "words/labels.h"

namespace inspector {
namespace {

class RepeatedState : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        const History& history = context().history();
        if (made.forced)
            return;
        for (const Index visit : change.entered) {
            const Index state = history.visit(visit).state;
            // Visits that began in the same transition count once each, up to this one.
            Index copies = 0;
            for (Index layer = made.after; layer != kNone; layer = history.layer(layer).below)
                copies += stateOf(history, layer) == state && history.layer(layer).visit <= visit;
            if (copies > 1 && !history.state(state).name.empty())
                checkCopies(transition, made.instance, state, copies);
        }
    }

    virtual void checkCopies(Index transition, Index instance, Index state, Index copies) = 0;
};

class Duplicate : public RepeatedState {
    void checkCopies(Index transition, Index, Index state, Index) override {
        const std::string message = context().name(state) + " was pushed while it was already on the stack.";
        context().reportAt(transition, {.states = {state}, .message = message});
    }
};

class Growth : public RepeatedState {
    void checkCopies(Index transition, Index instance, Index state, Index copies) override {
        if (copies < context().threshold(instance, state))
            return;
        const std::string message = context().name(state) + " is on the stack " + countOf(copies, "time") +
                                    ": it is pushed again and again, and not popped.";
        context().reportAt(transition, {.states = {state}, .message = message});
    }
};

} // namespace

const RuleFactory makeDuplicate = makeRule<Duplicate>;
const RuleFactory makeGrowth = makeRule<Growth>;

} // namespace inspector
