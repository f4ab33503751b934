#include "analysis/findings.h"

#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"
#include "history/evidence.h"

#include <map>
#include <span>
#include <tuple>
#include <unordered_map>

namespace inspector {

/// Shows each rule the history's transitions and events in order, and collects what they report.
class Checker::Replay final : public RuleContext {
public:
    std::vector<Finding> findings;

    explicit Replay(std::shared_ptr<const Flow> flow)
        : m_flow(flow ? std::move(flow) : std::make_shared<const Flow>()) {
        for (const RuleInfo& info : allRules())
            m_rules.emplace_back(info.make())->setContext(*this);
    }

    void update(const History& history) {
        m_history = &history;
        m_instances.resize(history.instances().size());
        if (m_beforeEnd) {
            std::tie(findings, m_groups) = std::move(*m_beforeEnd);
            m_beforeEnd.reset();
        }
        for (;;) {
            if (m_nextEvent < history.events().size() &&
                history.event(m_nextEvent).position <= m_nextTransition)
                show(history.event(m_nextEvent++));
            else if (m_nextTransition < history.transitions().size())
                show(m_nextTransition++);
            else
                break;
        }
        advance(history.now.frame);
        forEachRule([](Rule& rule) { rule.onCaughtUp(); });
        if (history.ending == Ending::Exited || history.ending == Ending::Crashed) {
            m_beforeEnd.emplace(findings, m_groups);
            forEachRule([](Rule& rule) { rule.onEnd(); });
        } else if (history.ending == Ending::Unknown) {
            m_beforeEnd.emplace(findings, m_groups);
            forEachRule([](Rule& rule) { rule.onUnknownEnd(); });
        }
    }

    int64_t frame() const override { return m_frame; }
    Index top(Index instance) const override { return m_instances[instance].top; }
    const std::vector<Index>& queue(Index instance) const override { return m_instances[instance].queue; }
    const FlowMachine* flow(Index instance) const override {
        return instance == kNone ? nullptr : m_instances[instance].flow;
    }

    double threshold(Index instance, Index state) const override {
        return setting(&RuleSetting::threshold, instance, {&state, 1})
            .value_or(allRules()[m_running].threshold);
    }

    void atFrame(int64_t frame, std::function<void()> action) override {
        if (frame <= m_frame)
            action();
        else
            m_timers.emplace(frame, std::pair(m_running, std::move(action)));
    }

    Severity severityOf(const Report& report) const override {
        if (isIgnored(report))
            return Severity::Off;
        const Severity severity =
            setting(&RuleSetting::severity, report.instance, report.states)
                .value_or(report.doubtful ? Severity::Warning : allRules()[m_running].severity);
        return report.newCase ? std::min(severity, Severity::Warning) : severity;
    }

    void report(Report report) override {
        std::erase(report.states, kNone);
        const Severity severity = severityOf(report);
        if (severity == Severity::Off)
            return;
        const Index machine = report.instance == kNone ? kNone : m_history->instance(report.instance).machine;
        const auto [group, isNew] = m_groups.try_emplace(
            {m_running, severity, machine, report.states, report.detail}, findings.size());
        if (isNew)
            describe(findings.emplace_back(), severity, report);
        findings[group->second].occurrences.append({report.at, report.instance});
    }

    void reportInSeries(Index series, const Report& report, const Report* summary) override {
        const Severity severity = severityOf(report);
        if (severity == Severity::Off)
            return;
        const auto [group, isNew] =
            m_groups.try_emplace({m_running, severity, kNone, {}, std::to_string(series)}, findings.size());
        Finding& finding = isNew ? findings.emplace_back() : findings[group->second];
        if (isNew || summary)
            describe(finding, severity, summary ? *summary : report);
        const Index account = finding.accounts.append({report.message, report.transition, report.context});
        finding.occurrences.append({report.at, report.instance, account});
    }

private:
    struct Replayed {
        Index top = kNone;
        Index resets = 0;
        std::vector<Index> queue;
        const FlowMachine* flow = nullptr;
    };
    using Groups = std::map<std::tuple<size_t, Severity, Index, std::vector<Index>, std::string>, size_t>;

    void describe(Finding& finding, Severity severity, const Report& report) const {
        finding.rule = allRules()[m_running].name;
        finding.severity = severity;
        finding.machine = report.instance == kNone ? "" : m_history->machineOfInstance(report.instance).name;
        finding.message = report.message;
        finding.at = report.at;
        finding.instance = report.instance;
        finding.transition = report.transition;
        finding.context = report.context;
        finding.states = report.states;
        finding.edge = report.edge;
        finding.marked = report.marked;
    }

    template <class Call>
    void forEachRule(Call call) {
        for (m_running = 0; m_running < m_rules.size(); ++m_running)
            call(*m_rules[m_running]);
    }

    /// The running rule's setting: a state's, else its machine's, else the file's.
    template <class T>
    std::optional<T> setting(std::optional<T> RuleSetting::*part, Index instance,
                             std::span<const Index> states) const {
        const auto within = [&](const RuleSettings& rules) {
            const auto found = rules.find(allRules()[m_running].name);
            return found == rules.end() ? std::nullopt : found->second.*part;
        };
        for (const Index state : states) {
            if (const FlowState* expected = flowOfState(state); expected && within(expected->rules))
                return within(expected->rules);
        }
        if (const FlowMachine* machine = flow(instance); machine && within(machine->rules))
            return within(machine->rules);
        return within(m_flow->rules);
    }

    /// A finding may name a state of another machine than its own.
    const FlowState* flowOfState(Index state) const {
        if (state == kNone)
            return nullptr;
        const auto machine = m_flow->machines.find(m_history->machine(m_history->state(state).machine).name);
        if (machine == m_flow->machines.end())
            return nullptr;
        const auto found = machine->second.states.find(m_history->state(state).name);
        return found == machine->second.states.end() ? nullptr : &found->second;
    }

    bool isIgnored(const Report& report) const {
        const FlowMachine* machine = flow(report.instance);
        if (!machine || machine->ignored.empty())
            return false;
        IgnoredFinding wanted{.rule = std::string(allRules()[m_running].name)};
        for (const Index state : report.states) {
            if (state != kNone)
                wanted.states.push_back(m_history->state(state).name);
        }
        if (!report.inSeries)
            return machine->ignored.contains(wanted);
        return std::ranges::any_of(machine->ignored, [&](const IgnoredFinding& ignored) {
            return ignored.rule == wanted.rule && std::ranges::count(ignored.states, wanted.states[0]) > 0;
        });
    }

    /// Timers run in the order of their frames, however far the frame jumps.
    void advance(int64_t frame) {
        while (!m_timers.empty() && m_timers.begin()->first <= frame) {
            const auto timer = m_timers.extract(m_timers.begin());
            m_frame = timer.key();
            m_running = timer.mapped().first;
            timer.mapped().second();
        }
        m_frame = std::max(m_frame, frame);
    }

    void show(Index transition) {
        const Transition& made = m_history->transition(transition);
        advance(made.frame);
        Replayed& instance = m_instances[made.instance];
        instance.top = made.after;
        if (!instance.queue.empty()) {
            const std::vector<Index> applied = requestsOf(*m_history, transition);
            for (auto request = applied.rbegin(); request != applied.rend(); ++request)
                dequeue(*m_history, instance.queue, *request);
        }
        const StackChange change = changeOf(*m_history, transition);
        forEachRule([&](Rule& rule) { rule.onTransition(transition, made, change); });
    }

    void show(const Event& event) {
        // Frames that passed in lost history must not count against anything that was waiting before it.
        if (event.type == Event::Type::Gap)
            m_gapFrame = event.frame;
        else if (event.type != Event::Type::Close || !nextReset(event.item).lost)
            advance(std::max(event.frame, m_gapFrame));

        if (event.type == Event::Type::Open || event.type == Event::Type::Close) {
            const auto flow = m_flow->machines.find(m_history->machineOfInstance(event.item).name);
            m_instances[event.item] = {nextReset(event.item).top,
                                       m_instances[event.item].resets + 1,
                                       {},
                                       flow == m_flow->machines.end() ? nullptr : &flow->second};
        } else if (event.type == Event::Type::Refusal) {
            // The refusal may show that an equal request, not this one, was the one applied.
            std::erase_if(m_instances[m_history->request(event.item).instance].queue, [&](Index request) {
                return request == event.item || m_history->request(request).transition < event.position;
            });
        } else if (event.type == Event::Type::Request) {
            const Request& next = m_history->request(event.item);
            std::erase_if(m_instances[next.instance].queue, [&](Index request) {
                return isDropped(m_history->request(request), event.frame, &next);
            });
        }
        forEachRule([&](Rule& rule) { rule.onEvent(event); });
        if (event.type == Event::Type::Request) {
            const Request& request = m_history->request(event.item);
            Replayed& instance = m_instances[request.instance];
            makeRoom(*m_history, instance.queue, request);
            enqueue(instance.queue, event.item, request.op, instance.top);
        }
    }

    const Instance::Reset& nextReset(Index instance) const {
        return m_history->instance(instance).resets[m_instances[instance].resets];
    }

    std::shared_ptr<const Flow> m_flow;
    std::vector<std::unique_ptr<Rule>> m_rules;
    size_t m_running = 0;
    Index m_nextTransition = 0;
    Index m_nextEvent = 0;
    int64_t m_frame = kUnknown;
    int64_t m_gapFrame = kUnknown;
    std::vector<Replayed> m_instances;
    std::multimap<int64_t, std::pair<size_t, std::function<void()>>> m_timers;
    Groups m_groups;
    /// The findings from before Rule::onEnd(). A later update goes back to them and calls it again.
    std::optional<std::pair<std::vector<Finding>, Groups>> m_beforeEnd;
};

Checker::Checker(std::shared_ptr<const Flow> flow) : m_replay(std::make_unique<Replay>(std::move(flow))) {}

Checker::~Checker() = default;

void Checker::update(const History& history) {
    m_replay->update(history);
}

const std::vector<Finding>& Checker::findings() const {
    return m_replay->findings;
}

std::vector<Finding> findingsOf(const History& history, std::shared_ptr<const Flow> flow) {
    Checker checker(std::move(flow));
    checker.update(history);
    return checker.findings();
}

void markFindings(Graph& graph, const History& history, const std::vector<Finding>& findings) {
    if (std::ranges::count(findings, graph.machine, &Finding::machine) == 0)
        return;
    std::unordered_map<std::string_view, Index> nodes;
    for (Index index = 0; index < graph.nodes.size(); ++index)
        nodes.emplace(graph.nodes[index].name, index);
    // The findings may come from a later snapshot than this one.
    const auto node = [&](Index state) {
        if (state >= history.states().size() ||
            history.machine(history.state(state).machine).name != graph.machine)
            return kNone;
        const auto found = nodes.find(history.state(state).name);
        return found == nodes.end() ? kNone : found->second;
    };
    std::map<std::tuple<Index, Index, TransitionKind, bool>, Severity> edges;
    for (const Finding& finding : findings) {
        if (finding.machine != graph.machine || !finding.marked)
            continue;
        for (const Index state : finding.states) {
            if (const Index marked = node(state); marked != kNone)
                graph.nodes[marked].finding = std::max(graph.nodes[marked].finding, finding.severity);
        }
        if (const std::optional<EdgeKey>& edge = finding.edge) {
            Severity& worst = edges[{node(edge->from), node(edge->to), edge->kind, edge->forced}];
            worst = std::max(worst, finding.severity);
        }
    }
    for (GraphEdge& edge : graph.edges) {
        if (const auto found = edges.find({edge.from, edge.to, edge.kind, edge.forced}); found != edges.end())
            edge.finding = std::max(edge.finding, found->second);
    }
}

} // namespace inspector
