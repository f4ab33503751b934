// `hitch`: a frame with a transition in it took too long.
#include "analysis/rules/rule.h"
#include "history/evidence.h"
#include "words/labels.h"

namespace inspector {
namespace {

class Hitch : public Rule {
public:
    using Rule::Rule;

    void onEvent(const Event& event) override {
        if (event.type != Event::Type::FrameEnd)
            return;
        const History& history = m_review.history();
        const int64_t durationNs = history.frameEnd(event.item).durationNs;
        const Index culprit = culpritBefore(event.position);
        m_judged = event.position;
        if (culprit == kNone)
            return;
        const Transition& made = history.transition(culprit);
        const bool enters = !changeOf(history, culprit).entered.empty();
        const Index state = stateOf(history, enters ? made.after : made.before);
        if (static_cast<double>(durationNs) / 1e6 <= m_review.threshold(made.instance, state))
            return;
        const std::string message = std::string("The frame that ") + (enters ? "entered " : "left ") +
                                    m_review.name(state) + " took " + formatDuration(durationNs) + '.';
        m_review.reportAt(culprit,
                          {.states = {state}, .message = message, .detail = enters ? "enter" : "leave"});
    }

private:
    /// Of the frame's transitions, the one whose callbacks took longest, else the first that left a state on
    /// top. kNone for a frame with a forced one, and for frame 0, which is the game starting up.
    Index culpritBefore(Index end) const {
        const History& history = m_review.history();
        Index culprit = kNone;
        std::pair<int64_t, bool> worst{-1, false};
        for (Index t = end;
             t > m_judged && history.transition(t - 1).frame == history.transition(end - 1).frame;) {
            const Transition& made = history.transition(--t);
            if (made.forced || made.frame <= 0)
                return kNone;
            std::pair<int64_t, bool> blame{0, made.after != kNone};
            if (!history.instance(made.instance).callbacks.empty()) {
                for (const CallbackView& callback : callbacksOf(history, t))
                    addNs(blame.first, callback.durationNs);
            }
            if (blame >= worst) {
                worst = blame;
                culprit = t;
            }
        }
        return culprit;
    }

    Index m_judged = 0;
};

} // namespace

std::unique_ptr<Rule> makeHitch(Review& review) {
    return std::make_unique<Hitch>(review);
}

} // namespace inspector
