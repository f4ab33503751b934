#include "analysis/rules/rule.h"

#include "history/evidence.h"

namespace inspector {

std::string RuleContext::name(Index state) const {
    if (state == kNone)
        return "the empty stack";
    const std::string& name = history().state(state).name;
    return name.empty() ? "the unnamed state" : name;
}

void RuleContext::reportAt(Index transition, Report found) {
    found.at = whenOf(history(), transition);
    found.instance = history().transition(transition).instance;
    found.transition = transition;
    found.context = askingContext(history(), transition);
    report(std::move(found));
}

bool RuleContext::cancelsOut(Index instance, Index request) const {
    const NameStack current = nameStackOf(history(), top(instance));
    NameStack stack = current;
    for (const Index queued : queue(instance)) {
        applyRequest(history().request(queued), stack);
        if (queued >= request && stack == current)
            return true;
    }
    return false;
}

const std::vector<RuleInfo>& allRules() {
    static const std::vector<RuleInfo> rules = {
#define RULE(make, name, severity, threshold) {name, Severity::severity, threshold, make},
#include "analysis/rules/rules.def"
#undef RULE
    };
    return rules;
}

} // namespace inspector
