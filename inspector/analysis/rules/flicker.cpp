// `flicker`: two states take turns on top, or a set's member opens and closes, frame after frame.
#include "analysis/rules/rule.h"
#include "words/labels.h"

#include <unordered_map>

namespace inspector {
namespace {

class Flicker : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange&) override {
        const bool isSet = context().shape(made.instance) == Shape::Set;
        if (made.frame == kUnknown || (made.after == kNone && !isSet))
            return;
        const EdgeKey edge = edgeOf(history(), transition);
        Streak& streak = m_streaks[made.instance];
        if (edge.forced || (edge.from == kNone && !isSet) || edge.from == edge.to) {
            streak = {};
            return;
        }
        const Index first = std::min(edge.from, edge.to);
        const Index second = std::max(edge.from, edge.to);
        if (streak.first != first || streak.second != second || made.frame < streak.lastFrame ||
            made.frame > streak.lastFrame + 1)
            streak = {first, second, made.frame};
        streak.lastFrame = made.frame;
        const int64_t frames = streak.lastFrame - streak.firstFrame + 1;
        if (streak.reported ||
            static_cast<double>(frames) < std::max(context().threshold(made.instance, first),
                                                   context().threshold(made.instance, second)))
            return;
        streak.reported = true;
        const std::string message =
            context().name(first) +
            (isSet ? " opened and closed" : " and " + context().name(second) + " alternated") + " for " +
            countOf(frames, "frame") + " running.";
        context().reportAt(transition, {.states = {first, second}, .message = message, .edge = edge});
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Close)
            m_streaks.erase(event.item);
    }

    struct Streak {
        Index first = kNone;
        Index second = kNone;
        int64_t firstFrame = 0;
        int64_t lastFrame = 0;
        bool reported = false;
    };
    std::unordered_map<Index, Streak> m_streaks;
};

} // namespace

const RuleFactory makeFlicker = makeRule<Flicker>;

} // namespace inspector
