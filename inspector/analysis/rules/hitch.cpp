// `hitch`: a frame that made a transition, or asked for one, took too long.
#include "analysis/rules/rule.h"
#include "history/evidence.h"
#include "words/labels.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace inspector {
namespace {

struct SlowFrame {
    Report report;
    int64_t durationNs = 0;
    /// "entered Shop" and "entering Shop"
    std::string did;
    std::string doing;
};

/// The slow frames that make one finding.
class Series {
public:
    /// Whether that changes the summary.
    bool add(const SlowFrame& frame) {
        Change& change = m_changes[{frame.report.states[0], frame.doing}];
        const bool isWorst = frame.durationNs > change.worst.durationNs;
        if (isWorst)
            change.worst = frame;
        return ++change.count == 2 || isWorst;
    }

    Report summary(const History& history) const {
        constexpr size_t kMostNamed = 4;
        std::vector<const Change*> changes;
        changes.reserve(m_changes.size());
        for (const auto& [key, change] : m_changes)
            changes.push_back(&change);
        std::ranges::stable_sort(changes, std::greater(),
                                 [](const Change* c) { return c->worst.durationNs; });
        const SlowFrame& worst = changes[0]->worst;
        Report found = worst.report;
        if (changes[0]->count > 1)
            found.message =
                "The slowest frame that " + worst.did + " took " + formatDuration(worst.durationNs) + '.';
        for (size_t i = 1; i < std::min(changes.size(), kMostNamed); ++i) {
            found.message += (i == 1 ? " Also slow: " : ", ") + changes[i]->worst.doing + " (" +
                             formatDuration(changes[i]->worst.durationNs) + ')';
        }
        if (changes.size() > kMostNamed)
            found.message += " and " + formatCount(changes.size() - kMostNamed) + " more";
        if (changes.size() > 1)
            found.message += '.';
        for (const auto& [key, change] : m_changes) {
            const Index state = key.first;
            if (state != found.states[0] && state != found.states.back() &&
                history.state(state).machine == history.state(found.states[0]).machine)
                found.states.push_back(state);
        }
        return found;
    }

private:
    struct Change {
        SlowFrame worst;
        uint64_t count = 0;
    };
    /// By state and SlowFrame::doing.
    std::map<std::pair<Index, std::string>, Change> m_changes;
};

class Hitch : public Rule {
    /// Of one machine, in frames that had a transition of it.
    struct Habit {
        int64_t lastFrame = 0;
        uint64_t frames = 0;
        uint64_t slowFrames = 0;
        /// What `frames` was at the last slow one.
        uint64_t lastSlow = 0;
    };
    struct SlowRequest {
        Index request;
        int64_t durationNs;
    };

    void onTransition(Index transition, const Transition& made, const StackChange&) override {
        const Index machine = history().instance(made.instance).machine;
        if (machine >= m_habits.size())
            m_habits.resize(machine + 1);
        if (Habit& habit = m_habits[machine]; made.frame > habit.lastFrame) {
            habit.lastFrame = made.frame;
            ++habit.frames;
        }
        if (m_slowRequests.empty())
            return;
        const auto slow = m_slowRequests.find(made.instance);
        if (slow == m_slowRequests.end() ||
            std::ranges::count(context().queue(made.instance), slow->second.request) > 0)
            return;
        if (!made.forced)
            reportSlow(transition, slow->second.durationNs, slow->second.request, {machine});
        m_slowRequests.erase(slow);
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::FrameEnd) {
            endFrame(event);
        } else if (event.type == Event::Type::Request) {
            m_lastRequest = event.item;
        } else if (event.type == Event::Type::Refusal) {
            const auto slow = m_slowRequests.find(history().request(event.item).instance);
            if (slow != m_slowRequests.end() && slow->second.request == event.item)
                m_slowRequests.erase(slow);
        } else if (event.type == Event::Type::Close) {
            m_slowRequests.erase(event.item);
        }
    }

    /// Frame 0 is the game starting up.
    void endFrame(const Event& event) {
        const int64_t durationNs = history().frameEnd(event.item).durationNs;
        Index first = event.position;
        while (first > m_checkedUpTo && history().transition(first - 1).frame == event.frame)
            --first;
        m_checkedUpTo = event.position;
        if (event.frame <= 0)
            return;
        if (first == event.position)
            return keepRequest(event.frame, durationNs);
        m_machinesInFrame.clear();
        for (Index transition = first; transition < event.position; ++transition) {
            if (history().transition(transition).forced)
                return;
            m_machinesInFrame.push_back(machineOf(history(), transition));
        }
        reportSlow(slowestOf(first, event.position), durationNs, kNone, m_machinesInFrame);
    }

    /// A game may load the next state before it asks for it. The request is judged by the transition that
    /// applies it, whose state may not be known yet.
    void keepRequest(int64_t frame, int64_t durationNs) {
        if (m_lastRequest == kNone)
            return;
        const Request& request = history().request(m_lastRequest);
        const std::vector<Index>& queue = context().queue(request.instance);
        if (request.at.frame != frame || request.forced || queue.empty() || queue.back() != m_lastRequest)
            return;
        const SlowRequest slow{.request = m_lastRequest, .durationNs = durationNs};
        SlowRequest& kept = m_slowRequests.try_emplace(request.instance, slow).first->second;
        if (durationNs > kept.durationNs)
            kept = slow;
    }

    /// The transition whose callbacks took longest, else the first that left a state on top.
    Index slowestOf(Index first, Index end) const {
        Index slowest = kNone;
        std::pair<int64_t, bool> worst{-1, false};
        for (Index transition = first; transition < end; ++transition) {
            const Transition& made = history().transition(transition);
            std::pair<int64_t, bool> cost{0, made.after != kNone};
            if (end - first > 1 && !history().instance(made.instance).callbacks.empty()) {
                for (const CallbackView& callback : callbacksOf(history(), transition))
                    addNs(cost.first, callback.durationNs);
            }
            if (cost > worst) {
                worst = cost;
                slowest = transition;
            }
        }
        return slowest;
    }

    /// With a `request`, the frame is that of the request.
    void reportSlow(Index transition, int64_t durationNs, Index request, const std::vector<Index>& machines) {
        const Transition& made = history().transition(transition);
        const bool enters = !changeOf(history(), transition).entered.empty();
        const EdgeKey edge = edgesOf(history(), transition).back();
        const Index state = context().shape(made.instance) == Shape::Set
                                ? std::min(edge.from, edge.to)
                                : stateOf(history(), enters ? made.after : made.before);
        if (state == kNone ||
            static_cast<double>(durationNs) / 1e6 <= context().threshold(made.instance, state))
            return;
        const std::string name = context().name(state);
        SlowFrame slow{
            .report = context().placedAt(transition, {.states = {state}, .marked = false, .inSeries = true}),
            .durationNs = durationNs,
            .did = (enters ? "entered " : "left ") + name,
            .doing = (enters ? "entering " : "leaving ") + name};
        if (request != kNone) {
            slow.report.at = history().request(request).at;
            slow.report.newCase = true;
            slow.did = (enters ? "asked for " : "asked to leave ") + name;
        }
        slow.report.message = "The frame that " + slow.did + " took " + formatDuration(durationNs) + '.';
        const Severity severity = context().severityOf(slow.report);
        if (severity == Severity::Off)
            return;

        const bool isUsual = countSlowFrame(machines);
        const auto latest = m_latestSeries.find(severity);
        const Index fresh =
            isUsual && latest != m_latestSeries.end() ? latest->second : static_cast<Index>(m_series.size());
        const Index index = m_seriesOfChange.try_emplace({severity, state, enters}, fresh).first->second;
        if (index == m_series.size()) {
            m_series.emplace_back();
            m_latestSeries[severity] = index;
        }
        if (m_series[index].add(slow)) {
            const Report summary = m_series[index].summary(history());
            context().reportInSeries(index, slow.report, &summary);
        } else {
            context().reportInSeries(index, slow.report, nullptr);
        }
    }

    /// Whether slow frames are usual for one of the machines, as they are where each change has a blocking
    /// fade: its last change was slow too, or a third of them have been.
    bool countSlowFrame(const std::vector<Index>& machines) {
        bool isUsual = false;
        for (const Index machine : machines) {
            Habit& habit = m_habits[machine];
            isUsual |= habit.slowFrames > 0 && habit.frames <= habit.lastSlow + 1;
            habit.slowFrames += std::exchange(habit.lastSlow, habit.frames) != habit.frames ? 1 : 0;
            isUsual |= 3 * habit.slowFrames >= habit.frames;
        }
        return isUsual;
    }

    Index m_checkedUpTo = 0;
    Index m_lastRequest = kNone;
    std::vector<Index> m_machinesInFrame;
    /// By machine.
    std::vector<Habit> m_habits;
    /// By instance: of the frames that asked for a change which is still to come, the longest.
    std::unordered_map<Index, SlowRequest> m_slowRequests;
    std::vector<Series> m_series;
    /// By severity, state, and whether it is entered.
    std::map<std::tuple<Severity, Index, bool>, Index> m_seriesOfChange;
    std::map<Severity, Index> m_latestSeries;
};

} // namespace

const RuleFactory makeHitch = makeRule<Hitch>;

} // namespace inspector
