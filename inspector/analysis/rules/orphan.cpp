// `orphan`: a state is removed from under the one that it opened.
#include "analysis/rules/rule.h"

namespace inspector {
namespace {

class Orphan : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        if (made.forced || context().shape(made.instance) != Shape::Stack)
            return;
        size_t remaining = change.left.size();
        for (Index layer = made.before, above = kNone; remaining > 0; layer = history().layer(layer).below) {
            const Index visit = history().layer(layer).visit;
            if (history().visit(visit).left != transition) {
                above = visit;
                continue;
            }
            --remaining;
            // A visit that is older than the one under it was not opened by it.
            if (above != kNone && above > visit && !isRenewed(visit, above, change)) {
                const Index parent = history().visit(visit).state;
                const Index child = history().visit(above).state;
                const std::string message = context().name(parent) + " was removed from under " +
                                            context().name(child) + ", which it had opened.";
                context().reportAt(transition, {.states = {parent, child}, .message = message});
            }
            above = kNone;
        }
    }

    /// A level may give way to a new visit of itself, in place or pushed over it.
    bool isRenewed(Index visit, Index above, const StackChange& change) const {
        const auto isSameState = [&](Index other) {
            return history().visit(other).state == history().visit(visit).state;
        };
        return std::ranges::any_of(change.entered, isSameState) ||
               (isSameState(above) &&
                beginOf(history(), above).frame == endOf(history(), visit).value_or(When{}).frame);
    }
};

} // namespace

const RuleFactory makeOrphan = makeRule<Orphan>;

} // namespace inspector
