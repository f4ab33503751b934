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
    /// A state is told `inactive` and `active` while the stack shows no change.
    struct Reentry {
        int64_t exitFrame = kUnknown;
        int64_t firstFrame = kUnknown;
        int64_t lastFrame = kUnknown;
    };
    struct Streak {
        /// By state, since the last transition.
        std::unordered_map<Index, Reentry> reentries;
        /// The first frame of those last reported. A nested state and its parents are one finding.
        int64_t reportedReentry = kUnknown;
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
        streak.reentries.clear();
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
        else if (event.type == Event::Type::Callback && event.frame != kUnknown)
            followReentry(history().callback(event.item), event.frame);
    }

    /// A game that syncs names alone shows only by its callbacks that a state gave way to itself.
    void followReentry(const Callback& callback, int64_t frame) {
        Streak& streak = m_streaks[callback.instance];
        if (callback.kind == CallbackKind::Inactive)
            streak.reentries[callback.state].exitFrame = frame;
        const auto found = streak.reentries.find(callback.state);
        if (callback.kind != CallbackKind::Active || found == streak.reentries.end() ||
            found->second.exitFrame != frame)
            return;
        Reentry& reentry = found->second;
        if (reentry.lastFrame == kUnknown || frame > reentry.lastFrame + 1)
            reentry.firstFrame = frame;
        reentry.lastFrame = frame;
        const int64_t frames = frame - reentry.firstFrame + 1;
        if (streak.reportedReentry >= reentry.firstFrame ||
            static_cast<double>(frames) < context().threshold(callback.instance, callback.state))
            return;
        streak.reportedReentry = reentry.firstFrame;
        context().report({.at = callback.at,
                          .instance = callback.instance,
                          .states = {callback.state},
                          .message = context().name(callback.state) + " was entered again and again for " +
                                     countOf(frames, "frame") + " running.",
                          .detail = "cycle",
                          .newCase = true});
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
