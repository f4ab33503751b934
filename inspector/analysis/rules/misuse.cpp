// `pop-empty` and `unknown-id`: calls that could not be carried out.
#include "analysis/rules/rule.h"

#include <unordered_map>

namespace inspector {
namespace {

class PopEmpty : public Rule {
    void onTransition(Index, const Transition& made, const StackChange&) override {
        if (made.after == kNone)
            m_records[made.instance].lastTop = stateOf(context().history(), made.before);
    }

    void onEvent(const Event& event) override {
        const History& history = context().history();
        if (event.type == Event::Type::Request) {
            checkRequest(event.item);
        } else if (event.type == Event::Type::Refusal) {
            std::erase(m_records[history.request(event.item).instance].reported, event.item);
        } else if (event.type == Event::Type::Close) {
            m_records.erase(event.item);
        } else if (event.type == Event::Type::Misuse) {
            const Misuse& misuse = history.misuse(event.item);
            if (misuse.what != format::MisuseKind::PopEmpty)
                return;
            std::vector<Index>& reported = m_records[misuse.instance].reported;
            if (reported.empty())
                report(misuse.at, misuse.instance, misuse.context, "The stack was popped with nothing on it");
            else
                reported.pop_back();
        }
    }

    struct InstanceRecord {
        Index lastTop = kNone;
        /// Pop requests that were reported already. When one is applied, that is not reported again.
        std::vector<Index> reported;
    };

    void checkRequest(Index index) {
        const History& history = context().history();
        const Request& request = history.request(index);
        if (request.op != Op::Pop || request.forced)
            return;
        NameStack stack = nameStackOf(history, context().top(request.instance));
        for (const Index queued : context().queue(request.instance))
            applyRequest(history.request(queued), stack);
        if (!stack.empty())
            return;
        if (std::vector<Index>& reported = m_records[request.instance].reported;
            reported.size() < format::kMaxWaitingRequests)
            reported.push_back(index);
        report(request.at, request.instance, request.context, "A pop was requested with nothing left to pop");
    }

    void report(When at, Index instance, Index origin, const std::string& what) {
        const Index top = stateOf(context().history(), context().top(instance));
        const Index last = top == kNone ? m_records[instance].lastTop : top;
        Report found{at, instance, {}, what + '.', kNone, origin};
        if (last != kNone) {
            found.states = {last};
            found.message = what + (top == kNone ? ", after " + context().name(last) + " had left."
                                                 : ": the requests before it already remove " +
                                                       context().name(last) + " and all under it.");
        }
        context().report(std::move(found));
    }

    std::unordered_map<Index, InstanceRecord> m_records;
};

class UnknownId : public Rule {
    void onEvent(const Event& event) override {
        if (event.type != Event::Type::Misuse)
            return;
        const Misuse& misuse = context().history().misuse(event.item);
        if (misuse.what != format::MisuseKind::UnknownId)
            return;
        const Index top = stateOf(context().history(), context().top(misuse.instance));
        const std::string id = std::to_string(misuse.returnedId);
        context().report({misuse.at,
                          misuse.instance,
                          {top},
                          (top == kNone ? "An update" : context().name(top)) + " returned the ID " + id +
                              ", which was never declared.",
                          kNone,
                          misuse.context,
                          {},
                          id});
    }
};

} // namespace

const RuleFactory makePopEmpty = makeRule<PopEmpty>;
const RuleFactory makeUnknownId = makeRule<UnknownId>;

} // namespace inspector
