// `flicker`: frame after frame, a state is entered anew or a few states take turns.
#include "analysis/rules/rule.h"
#include "words/labels.h"

#include <algorithm>
#include <unordered_map>

namespace inspector {
namespace {

class Flicker : public Rule {
    /// Two states alternate on top, or a set's member opens and closes.
    struct Pair {
        Index first = kNone;
        Index second = kNone;
        int64_t firstFrame = 0;
        int64_t lastFrame = 0;
        bool reported = false;
    };
    /// The stacks that the latest transitions led to all come back.
    struct Cycle {
        int64_t firstFrame = 0;
        size_t returns = 0;
        std::vector<uint64_t> stacks;
        /// Sorted.
        std::vector<Index> entered;
        /// It is more than one Pair.
        bool mixed = false;
        bool reported = false;
    };
    struct Seen {
        uint64_t stack;
        int64_t frame;
    };
    struct Streak {
        Pair pair;
        Cycle cycle;
        /// Of the frames running that had a transition: the last, and the latest different stacks, oldest
        /// first.
        int64_t lastFrame = kUnknown;
        std::vector<Seen> seen;
    };
    static constexpr size_t kLongestCycle = 8;

    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        if (made.frame == kUnknown)
            return;
        Streak& streak = m_streaks[made.instance];
        const bool continuesPair = followPair(streak.pair, transition, made);
        if (made.forced || made.frame < streak.lastFrame || made.frame > streak.lastFrame + 1) {
            streak.seen.clear();
            streak.cycle = {};
        }
        streak.lastFrame = made.frame;
        if (made.forced || !comesBack(streak, made))
            return;
        Cycle& cycle = streak.cycle;
        cycle.mixed |= !continuesPair && cycle.returns > 1;
        if (!change.entered.empty())
            addEntered(cycle, history().visit(change.entered.back()).state);
        else if (change.left.empty())
            addEntered(cycle, stateOf(history(), made.after));
        if (cycle.mixed && !cycle.reported && cycle.returns >= 2 * cycle.stacks.size() &&
            !cycle.entered.empty())
            checkCycle(cycle, transition, made);
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Close)
            m_streaks.erase(event.item);
    }

    /// False if the transition begins another pair, or is part of none.
    bool followPair(Pair& pair, Index transition, const Transition& made) {
        const bool isSet = context().shape(made.instance) == Shape::Set;
        if (made.after == kNone && !isSet)
            return true;
        const EdgeKey edge = edgeOf(history(), transition);
        if (edge.forced || (edge.from == kNone && !isSet) || edge.from == edge.to) {
            pair = {};
            return false;
        }
        const Index first = std::min(edge.from, edge.to);
        const Index second = std::max(edge.from, edge.to);
        const bool continues = pair.first == first && pair.second == second && made.frame >= pair.lastFrame &&
                               made.frame <= pair.lastFrame + 1;
        if (!continues)
            pair = {first, second, made.frame};
        pair.lastFrame = made.frame;
        const int64_t frames = pair.lastFrame - pair.firstFrame + 1;
        if (pair.reported ||
            static_cast<double>(frames) < std::max(context().threshold(made.instance, first),
                                                   context().threshold(made.instance, second)))
            return continues;
        pair.reported = true;
        const std::string message =
            context().name(first) +
            (isSet ? " opened and closed" : " and " + context().name(second) + " alternated") + " for " +
            countOf(frames, "frame") + " running.";
        context().reportAt(transition, {.states = {first, second}, .message = message, .edge = edge});
        return continues;
    }

    /// Whether the new stack was there a moment ago. If not, any cycle is over.
    bool comesBack(Streak& streak, const Transition& made) const {
        const uint64_t stack = context().hashOfStack(made.after);
        const auto earlier = std::ranges::find(streak.seen, stack, &Seen::stack);
        const bool isBack = earlier != streak.seen.end();
        Cycle& cycle = streak.cycle;
        if (isBack) {
            if (cycle.returns++ == 0)
                cycle.firstFrame = earlier->frame;
            if (std::ranges::find(cycle.stacks, stack) == cycle.stacks.end())
                cycle.stacks.push_back(stack);
            streak.seen.erase(earlier);
        } else {
            cycle = {};
            if (streak.seen.size() == kLongestCycle)
                streak.seen.erase(streak.seen.begin());
        }
        streak.seen.push_back({.stack = stack, .frame = made.frame});
        return isBack;
    }

    static void addEntered(Cycle& cycle, Index state) {
        const auto place = std::ranges::lower_bound(cycle.entered, state);
        if (place == cycle.entered.end() || *place != state)
            cycle.entered.insert(place, state);
    }

    void checkCycle(Cycle& cycle, Index transition, const Transition& made) {
        const int64_t frames = made.frame - cycle.firstFrame + 1;
        for (const Index state : cycle.entered) {
            if (static_cast<double>(frames) < context().threshold(made.instance, state))
                return;
        }
        cycle.reported = true;
        std::string message;
        for (size_t i = 0; i < cycle.entered.size(); ++i)
            message += (i == 0                         ? ""
                        : i + 1 < cycle.entered.size() ? ", "
                                                       : " and ") +
                       context().name(cycle.entered[i]);
        message += (cycle.entered.size() == 1 ? " was entered again and again" : " were entered in turn") +
                   (" for " + countOf(frames, "frame") + " running.");
        context().reportAt(transition,
                           {.states = cycle.entered, .message = message, .detail = "cycle", .newCase = true});
    }

    std::unordered_map<Index, Streak> m_streaks;
};

} // namespace

const RuleFactory makeFlicker = makeRule<Flicker>;

} // namespace inspector
