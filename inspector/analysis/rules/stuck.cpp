// `stuck`: a visit lasts longer than the flow file's `max_seconds`.
#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"

#include <QString>

#include <cmath>
#include <set>
#include <unordered_map>

namespace inspector {
namespace {

/// Counted in frames, so that a visit of just the frames allowed is not over by kFrameNs's rounding.
int64_t nanosecondsOf(double seconds) {
    return std::llround(seconds * 60 * static_cast<double>(kFrameNs));
}

/// A visit's time stands still while it is under a state that `pauses`.
class Stuck : public Rule {
    struct Timer {
        Index instance;
        double seconds;
        /// While it runs, the time at which it is up; else how much is left.
        int64_t ns;
        bool runs = false;
    };

    void onTransition(Index, const Transition& made, const StackChange& change) override {
        expire(made.timeNs);
        if (!context().flow(made.instance))
            return;
        for (const Index visit : change.left) {
            if (const auto timer = m_timers.extract(visit); timer && timer.mapped().runs)
                m_deadlines.erase({timer.mapped().ns, visit});
        }
        for (const Index visit : change.entered)
            add(made.instance, visit);
        runOrHold(made.instance, made.timeNs);
    }

    /// Nobody knows what paused a visit in lost history, so its time begins anew.
    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Gap)
            m_resumedNs = history().gap(event.item).at.timeNs;
        if (event.type != Event::Type::Open || !context().flow(event.item))
            return;
        int64_t sinceNs = m_resumedNs;
        for (const Index visit : visitsOf(history(), context().top(event.item))) {
            add(event.item, visit);
            sinceNs = std::max(sinceNs, beginOf(history(), visit).timeNs);
        }
        runOrHold(event.item, sinceNs);
    }

    void onCaughtUp() override { expire(history().now.timeNs); }

    const FlowState* expected(Index instance, Index visit) const {
        const FlowMachine& flow = *context().flow(instance);
        const auto found = flow.states.find(history().stateOfVisit(visit).name);
        return found == flow.states.end() ? nullptr : &found->second;
    }

    void add(Index instance, Index visit) {
        const FlowState* state = expected(instance, visit);
        if (state && state->maxSeconds && history().clock != Clock::Order)
            m_timers[visit] = {
                .instance = instance, .seconds = *state->maxSeconds, .ns = nanosecondsOf(*state->maxSeconds)};
    }

    void runOrHold(Index instance, int64_t nowNs) {
        if (m_timers.empty())
            return;
        bool paused = false;
        for (Index layer = context().top(instance); layer != kNone; layer = history().layer(layer).below) {
            const Index visit = history().layer(layer).visit;
            if (const auto found = m_timers.find(visit);
                found != m_timers.end() && found->second.runs == paused) {
                Timer& timer = found->second;
                m_deadlines.erase({timer.ns, visit});
                timer.runs = !paused;
                timer.ns += timer.runs ? nowNs : -nowNs;
                if (timer.runs)
                    m_deadlines.emplace(timer.ns, visit);
            }
            const FlowState* state = expected(instance, visit);
            paused |= state && state->pauses && context().shape(instance) == Shape::Stack;
        }
    }

    void expire(int64_t nowNs) {
        while (!m_deadlines.empty() && m_deadlines.begin()->first < nowNs) {
            const auto [deadlineNs, visit] = *m_deadlines.begin();
            m_deadlines.erase(m_deadlines.begin());
            const Timer timer = m_timers.extract(visit).mapped();
            // Its instance may have been closed in time.
            if (const std::optional<When> end = endOf(history(), visit); !end || end->timeNs > deadlineNs)
                report(visit, timer);
        }
    }

    void report(Index index, const Timer& timer) {
        const Visit& visit = history().visit(index);
        Report found{.at = beginOf(history(), index),
                     .instance = timer.instance,
                     .states = {visit.state},
                     .message = context().name(visit.state) + " lasted longer than the " +
                                QString::number(timer.seconds, 'g', 10).toStdString() +
                                " s that the flow file allows."};
        if (visit.entered & Visit::kBoundary)
            context().report(std::move(found));
        else
            context().reportAt(visit.entered, std::move(found));
    }

    /// By visit.
    std::unordered_map<Index, Timer> m_timers;
    /// The time and the visit of each timer that runs.
    std::set<std::pair<int64_t, Index>> m_deadlines;
    int64_t m_resumedNs = 0;
};

} // namespace

const RuleFactory makeStuck = makeRule<Stuck>;

} // namespace inspector
