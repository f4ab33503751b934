// `still-paused`: a layer that had time before it was covered gets none long after it is uncovered.
#include "analysis/rules/rule.h"

#include <QString>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace inspector {
namespace {

/// A game with a fixed time step gives no time in some frames. A layer runs if it has had none for only so
/// long.
constexpr int64_t kFramesBetweenSteps = 5;
/// A layer may slow down for this long under a new cover. If it stops later, something else has paused it.
constexpr int64_t kFramesToStop = 30;

class StillPaused : public Rule {
    /// A visit that has had time.
    struct Running {
        int64_t lastFrameWithTime = 0;
        /// The latest Dispatch gives it this much in each frame until the next.
        double step = 0;
        /// The frames from its first with time to `countedUpTo`, less its pauses, and the time that they
        /// gave.
        double frames = 0;
        double seconds = 0;
        int64_t countedUpTo = 0;
        /// The visit that covered it while it ran, and when.
        Index cover = kNone;
        int64_t coveredFrame = 0;
        /// The transition that uncovered it, when, and the state that had covered it.
        Index uncovering = kNone;
        int64_t uncoveredFrame = 0;
        Index formerCover = kNone;
    };
    using Visits = std::map<Index, Running>;

    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        const auto found = m_instances.find(made.instance);
        if (found == m_instances.end())
            return;
        Visits& visits = found->second;
        if (made.forced)
            return visits.clear();
        for (const Index visit : change.left)
            visits.erase(visit);
        // Visits are numbered as they begin.
        Index newestAbove = 0;
        for (Index layer = made.after; layer != kNone; layer = history().layer(layer).below) {
            const Index visit = history().layer(layer).visit;
            if (const auto running = visits.find(visit); running != visits.end()) {
                give(running->second, made.frame, 0);
                if (newestAbove > visit && history().visit(newestAbove).entered == transition)
                    cover(running->second, newestAbove, made.frame);
                else if (running->second.cover != kNone && newestAbove < running->second.cover)
                    uncover(running->second, visit, transition);
            }
            newestAbove = std::max(newestAbove, visit);
        }
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Close)
            m_instances.erase(event.item);
        if (event.type != Event::Type::Dispatch)
            return;
        const Dispatch& dispatch = history().dispatch(event.item);
        if (context().shape(dispatch.instance) != Shape::Stack)
            return;
        Visits& visits = m_instances[dispatch.instance];
        const std::vector<Index> stack = visitsOf(history(), dispatch.top);
        for (Index depth = 0; depth < stack.size() && depth < dispatch.count; ++depth) {
            const double step = std::abs(
                history().dispatchLayer(dispatch.first + depth).amount[static_cast<int>(Phase::Simulate)]);
            if (step == 0 && !visits.contains(stack[depth]))
                continue;
            Running& running = visits[stack[depth]];
            give(running, event.frame, step);
            if (dispatch.partial)
                give(running, event.frame + 1, 0);
        }
    }

    /// From this frame on it gets `step` in each.
    static void give(Running& running, int64_t frame, double step) {
        const int64_t passed = std::max<int64_t>(frame - running.countedUpTo, 0);
        const int64_t rest = frame - running.lastFrameWithTime - 1;
        if (running.step != 0) {
            running.lastFrameWithTime = std::max(running.lastFrameWithTime, frame - 1);
            running.frames += static_cast<double>(passed);
            running.seconds += static_cast<double>(passed) * running.step;
        } else if (step != 0 && running.frames > 0 && rest > 0 && rest <= kFramesBetweenSteps) {
            running.frames += static_cast<double>(rest);
        }
        running.countedUpTo = std::max(running.countedUpTo, frame);
        running.step = step;
        if (step != 0)
            running.lastFrameWithTime = frame;
    }

    /// A time step that was worked out before the cover closed may still arrive, and does not count.
    static bool awaitsTime(const Running& running) {
        return running.uncovering != kNone && running.step == 0 &&
               running.lastFrameWithTime <= running.uncoveredFrame + 1;
    }

    static void cover(Running& running, Index visit, int64_t frame) {
        const bool runs = frame - running.lastFrameWithTime <= kFramesBetweenSteps;
        // What is opened over a cover that has just paused it is no cover of its own.
        if (running.cover != kNone && frame - running.coveredFrame <= kFramesToStop)
            return;
        if (runs || awaitsTime(running)) {
            running.cover = visit;
            running.coveredFrame = frame;
            running.uncovering = kNone;
        }
    }

    void uncover(Running& running, Index visit, Index transition) {
        const Transition& made = history().transition(transition);
        running.formerCover = history().visit(running.cover).state;
        running.cover = kNone;
        if (running.lastFrameWithTime > running.coveredFrame + kFramesToStop &&
            running.lastFrameWithTime < made.frame - kFramesBetweenSteps)
            return;
        running.uncovering = transition;
        running.uncoveredFrame = made.frame;
        const double seconds = context().threshold(made.instance, history().visit(visit).state);
        context().atFrame(made.frame + std::llround(seconds * framesPerSecond(running)),
                          [this, visit, transition, seconds] { check(visit, transition, seconds); });
    }

    /// By the game's own time steps rather than the clock, so that a run at full speed is judged as one that
    /// is played. Steps that cannot be seconds count as a 60th.
    static double framesPerSecond(const Running& running) {
        const double rate = running.seconds > 0 ? running.frames / running.seconds : 0;
        return rate >= 10 && rate <= 5000 ? rate : 60;
    }

    void check(Index visit, Index transition, double seconds) {
        const auto instance = m_instances.find(history().transition(transition).instance);
        if (instance == m_instances.end())
            return;
        const auto running = instance->second.find(visit);
        if (running == instance->second.end() || running->second.uncovering != transition ||
            !awaitsTime(running->second))
            return;
        running->second.uncovering = kNone;
        const Index state = history().visit(visit).state;
        const Index former = running->second.formerCover;
        const std::string message = context().name(state) + " ran until " + context().name(former) +
                                    " covered it, and still got no simulation time " +
                                    QString::number(seconds, 'g', 10).toStdString() +
                                    " s after it was uncovered.";
        context().reportAt(transition, {.states = {state, former}, .message = message});
    }

    std::unordered_map<Index, Visits> m_instances;
};

} // namespace

const RuleFactory makeStillPaused = makeRule<StillPaused>;

} // namespace inspector
