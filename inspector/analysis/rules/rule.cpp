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
    report(placedAt(transition, std::move(found)));
}

Report RuleContext::placedAt(Index transition, Report found) const {
    found.at = whenOf(history(), transition);
    found.instance = history().transition(transition).instance;
    found.transition = transition;
    found.context = askingContext(history(), transition);
    return found;
}

uint64_t RuleContext::hashOfStack(Index top) const {
    uint64_t hash = 0;
    for (Index layer = top; layer != kNone; layer = history().layer(layer).below) {
        hash = (hash + stateOf(history(), layer) + 1) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}

bool RuleContext::cancelsOut(Index instance, Index request) const {
    const std::vector<std::string> current = namesOf(history(), top(instance));
    std::vector<std::string> stack = current;
    for (const Index queued : queue(instance)) {
        const Request& asked = history().request(queued);
        stack.resize(format::layersKept(asked.op, stack.size()));
        if (format::entersState(asked.op))
            stack.push_back(asked.state);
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
