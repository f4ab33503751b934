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
    /// Reports of one rule, machine, states and `detail` are repeats of each other. The first of the states
    /// that has a setting for the rule in the flow file decides.
    std::vector<Index> states;
    std::string message;
    Index transition = kNone;
    Index context = kNone;
    std::optional<EdgeKey> edge;
    std::string detail;
    /// Only a warning, unless the flow file grades the rule.
    bool doubtful = false;
};

/// The history, replayed up to the item that a rule is being shown. A rule must not read what later
/// records may change, such as a request's outcome, or live results would differ from a file's.
class Review {
public:
    virtual const History& history() const = 0;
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

    /// As a message should spell it.
    std::string name(Index state) const;
    /// Reports at a transition, with the source line of whoever asked for it.
    void reportAt(Index transition, Report report);
    /// Whether the head of the instance's queue, up to `request` or beyond, would leave the stack's names as
    /// they are. A game that reports only names shows no change when it applies such requests.
    bool cancelsOut(Index instance, Index request) const;

protected:
    ~Review() = default;
};

class Rule {
public:
    explicit Rule(Review& review) : m_review(review) {}
    virtual ~Rule() = default;

    /// The review already shows the new stack, and the queue without the requests that were applied.
    virtual void onTransition(Index /*transition*/, const Transition& /*made*/,
                              const StackChange& /*change*/) {}
    /// For a Request, the queue does not hold it yet.
    virtual void onEvent(const Event& /*event*/) {}
    /// The game has exited or crashed. May come again with better knowledge, replacing what it reported.
    virtual void onEnd() const {}

protected:
    Review& m_review;
};

struct RuleInfo {
    std::string_view name;
    Severity severity;
    /// 0 for a rule that has none.
    double threshold;
    std::unique_ptr<Rule> (*make)(Review& review);
};
const std::vector<RuleInfo>& allRules();

#define RULE(make, name, severity, threshold) std::unique_ptr<Rule> make(Review& review);
#include "analysis/rules/rules.def"
#undef RULE

} // namespace inspector
