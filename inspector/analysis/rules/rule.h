// What a rule is given and may do. A new rule is one file here, and one line in rules.def.
#pragma once

#include "analysis/findings.h"
#include "history/build/request_matcher.h"
#include "history/queries.h"

#include <functional>

namespace inspector {

struct FlowMachine;

struct Report {
    When at;
    Index instance = kNone;
    /// Reports with the same rule, machine, states and `detail` are repeats of one finding. If the flow file
    /// sets the rule for several of these states, the first of them counts.
    std::vector<Index> states;
    std::string message;
    Index transition = kNone;
    Index context = kNone;
    std::optional<EdgeKey> edge;
    std::string detail;
    /// Only a warning, unless the flow file grades the rule.
    bool doubtful = false;
    /// Release 0.1.0 had this rule and let this case pass. So it is a warning at most, and fails nobody's
    /// check.
    bool newCase = false;
    /// See Finding::marked.
    bool marked = true;
    /// It has one state, and its finding may name others too. Ignoring that finding ignores each of them.
    bool inSeries = false;
};

/// The history, replayed up to the item that a rule is being shown. A rule must not read what later
/// records may change, such as a request's outcome, or live results would differ from a file's.
class RuleContext {
public:
    const History& history() const { return *m_history; }
    /// The latest frame so far, or kUnknown.
    virtual int64_t frame() const = 0;
    virtual Index top(Index instance) const = 0;
    /// The instance's waiting requests, oldest first.
    virtual const std::vector<Index>& queue(Index instance) const = 0;
    /// Null if the flow file says nothing of the instance's machine.
    virtual const FlowMachine* flow(Index instance) const = 0;
    /// The running rule's, for a state or for kNone.
    virtual double threshold(Index instance, Index state) const = 0;

    /// Runs `action` before anything of that frame or a later one is shown.
    virtual void atFrame(int64_t frame, std::function<void()> action) = 0;
    virtual void report(Report report) = 0;
    /// The severity that it would have.
    virtual Severity severityOf(const Report& report) const = 0;
    /// The running rule's reports with one `series` and severity are one finding, whatever they are about.
    /// Each keeps its own words. The finding says what the latest `summary` does, which may be null after the
    /// first.
    virtual void reportInSeries(Index series, const Report& report, const Report* summary) = 0;

    Shape shape(Index instance) const { return history().machineOfInstance(instance).shape; }
    /// kNone if the stack is empty.
    Index topState(Index instance) const { return stateOf(history(), top(instance)); }
    /// As a message should spell it.
    std::string name(Index state) const;
    /// Reports at a transition, with the source line of whoever asked for it.
    void reportAt(Index transition, Report report);
    /// What reportAt() would report.
    Report placedAt(Index transition, Report report) const;
    /// Equal for stacks of the same states.
    uint64_t hashOfStack(Index top) const;
    /// Whether the queued requests, applied in order through `request` or a later one, would give the same
    /// stack again, as a push and its pop do. A game that reports only names then shows no transition.
    bool cancelsOut(Index instance, Index request) const;

protected:
    ~RuleContext() = default;
    const History* m_history = nullptr;
};

class Rule {
public:
    virtual ~Rule() = default;
    /// Called once, before any of the others.
    void setContext(RuleContext& context) { m_context = &context; }

    /// The context already shows the new stack, and the queue without the requests that were applied.
    virtual void onTransition(Index /*transition*/, const Transition& /*made*/,
                              const StackChange& /*change*/) {}
    /// For a Request, the queue does not hold it yet.
    virtual void onEvent(const Event& /*event*/) {}
    /// The game has exited or crashed. If more is learned later it is called again, and that
    /// replaces what it reported.
    virtual void onEnd() const {}
    /// The same for a history that ends without saying what became of the game, as text usually does.
    virtual void onUnknownEnd() const {}
    /// All that the history holds so far has been shown, and its `now` may have moved on.
    virtual void onCaughtUp() {}

protected:
    RuleContext& context() const { return *m_context; }
    const History& history() const { return m_context->history(); }

private:
    RuleContext* m_context = nullptr;
};

using RuleFactory = std::unique_ptr<Rule> (*)();
template <class Type>
std::unique_ptr<Rule> makeRule() {
    return std::make_unique<Type>();
}

struct RuleInfo {
    std::string_view name;
    Severity severity;
    /// 0 for a rule that has none.
    double threshold;
    RuleFactory make;
};
const std::vector<RuleInfo>& allRules();

#define RULE(make, name, severity, threshold) extern const RuleFactory make;
#include "analysis/rules/rules.def"
#undef RULE

} // namespace inspector
