// `hitch`: a frame with a transition in it took too long.
#include "analysis/rules/rule.h"
#include "history/evidence.h"
#include "words/labels.h"

namespace inspector {
namespace {

class Hitch : public Rule {
    void onEvent(const Event& event) override {
        if (event.type != Event::Type::FrameEnd)
            return;
        const int64_t durationNs = history().frameEnd(event.item).durationNs;
        const Index slowest = slowestBefore(event.position);
        m_checkedUpTo = event.position;
        if (slowest == kNone)
            return;
        const Transition& made = history().transition(slowest);
        const bool enters = !changeOf(history(), slowest).entered.empty();
        const EdgeKey edge = edgesOf(history(), slowest).back();
        const Index state = context().shape(made.instance) == Shape::Set
                                ? std::min(edge.from, edge.to)
                                : stateOf(history(), enters ? made.after : made.before);
        if (static_cast<double>(durationNs) / 1e6 <= context().threshold(made.instance, state))
            return;
        const std::string message = std::string("The frame that ") + (enters ? "entered " : "left ") +
                                    context().name(state) + " took " + formatDuration(durationNs) + '.';
        context().reportAt(slowest,
                           {.states = {state}, .message = message, .detail = enters ? "enter" : "leave"});
    }

    /// Of the frame's transitions, the one whose callbacks took longest, else the first that left a state on
    /// top. kNone for a frame with a forced one, and for frame 0, which is the game starting up.
    Index slowestBefore(Index end) const {
        Index slowest = kNone;
        std::pair<int64_t, bool> worst{-1, false};
        for (Index t = end;
             t > m_checkedUpTo && history().transition(t - 1).frame == history().transition(end - 1).frame;) {
            const Transition& made = history().transition(--t);
            if (made.forced || made.frame <= 0)
                return kNone;
            std::pair<int64_t, bool> cost{0, made.after != kNone};
            if (!history().instance(made.instance).callbacks.empty()) {
                for (const CallbackView& callback : callbacksOf(history(), t))
                    addNs(cost.first, callback.durationNs);
            }
            if (cost >= worst) {
                worst = cost;
                slowest = t;
            }
        }
        return slowest;
    }

    Index m_checkedUpTo = 0;
};

} // namespace

const RuleFactory makeHitch = makeRule<Hitch>;

} // namespace inspector
