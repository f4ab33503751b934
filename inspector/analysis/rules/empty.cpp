// `empty`: the stack stays empty, on a machine where that means a blank screen.
#include "analysis/rules/rule.h"
#include "words/labels.h"

#include <unordered_map>

namespace inspector {
namespace {

class Empty : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange&) override {
        m_emptyWait.erase(made.instance);
        if (made.after == kNone && !made.forced && made.frame != kUnknown)
            watch(made.instance, transition, stateOf(history(), made.before), whenOf(history(), transition));
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Close)
            m_emptyWait.erase(event.item);
        if (event.type == Event::Type::Open && context().top(event.item) == kNone && event.frame != kUnknown)
            watch(event.item, kNone, kNone, {history().instance(event.item).resets[0].at, event.frame});
    }

    void watch(Index instance, Index transition, Index last, When since) {
        const auto patience = static_cast<int64_t>(context().threshold(instance, last));
        const uint64_t wait = m_emptyWait[instance] = ++m_waits;
        context().atFrame(since.frame + patience, [=, this] {
            if (const auto found = m_emptyWait.find(instance);
                found == m_emptyWait.end() || found->second != wait)
                return;
            const std::string message = "The stack stayed empty for " + countOf(patience, "frame") +
                                        (last == kNone ? "." : " after " + context().name(last) + " left.");
            if (transition == kNone)
                context().report({since, instance, {}, message});
            else
                context().reportAt(transition, {.states = {last}, .message = message});
        });
    }

    /// By instance, while it is empty: the number of its newest wait. Older waits are ignored when they end.
    std::unordered_map<Index, uint64_t> m_emptyWait;
    uint64_t m_waits = 0;
};

} // namespace

const RuleFactory makeEmpty = makeRule<Empty>;

} // namespace inspector
