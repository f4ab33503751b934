// `pop-empty` and `unknown-id`: calls that could not be carried out.
#include "analysis/rules/rule.h"

#include <unordered_map>

namespace inspector {
namespace {

class PopEmpty : public Rule {
public:
    using Rule::Rule;

    void onTransition(Index, const Transition& made, const StackChange&) override {
        if (made.after == kNone)
            m_working[made.instance].lastTop = stateOf(m_review.history(), made.before);
    }

    void onEvent(const Event& event) override {
        const History& history = m_review.history();
        if (event.type == Event::Type::Request) {
            judge(event.item);
        } else if (event.type == Event::Type::Refusal) {
            std::erase(m_working[history.request(event.item).instance].reported, event.item);
        } else if (event.type == Event::Type::Close) {
            m_working.erase(event.item);
        } else if (event.type == Event::Type::Misuse) {
            const Misuse& misuse = history.misuse(event.item);
            if (misuse.what != format::MisuseKind::PopEmpty)
                return;
            std::vector<Index>& reported = m_working[misuse.instance].reported;
            if (reported.empty())
                report(misuse.at, misuse.instance, misuse.context, "The stack was popped with nothing on it");
            else
                reported.pop_back();
        }
    }

private:
    struct Working {
        Index lastTop = kNone;
        /// Requests whose pop, when it comes, is the same mistake and not another.
        std::vector<Index> reported;
    };

    void judge(Index index) {
        const History& history = m_review.history();
        const Request& request = history.request(index);
        if (request.op != Op::Pop || request.forced)
            return;
        NameStack stack = nameStackOf(history, m_review.top(request.instance));
        for (const Index queued : m_review.queue(request.instance))
            rehearse(history.request(queued), stack);
        if (!stack.empty())
            return;
        if (std::vector<Index>& reported = m_working[request.instance].reported;
            reported.size() < format::kMaxWaitingRequests)
            reported.push_back(index);
        report(request.at, request.instance, request.context, "A pop was requested with nothing left to pop");
    }

    void report(When at, Index instance, Index context, const std::string& what) {
        const Index top = stateOf(m_review.history(), m_review.top(instance));
        const Index last = top == kNone ? m_working[instance].lastTop : top;
        Report found{at, instance, {}, what + '.', kNone, context};
        if (last != kNone) {
            found.states = {last};
            found.message = what + (top == kNone ? ", after " + m_review.name(last) + " had left."
                                                 : ": the requests before it already remove " +
                                                       m_review.name(last) + " and all under it.");
        }
        m_review.report(std::move(found));
    }

    std::unordered_map<Index, Working> m_working;
};

class UnknownId : public Rule {
public:
    using Rule::Rule;

    void onEvent(const Event& event) override {
        if (event.type != Event::Type::Misuse)
            return;
        const Misuse& misuse = m_review.history().misuse(event.item);
        if (misuse.what != format::MisuseKind::UnknownId)
            return;
        const Index top = stateOf(m_review.history(), m_review.top(misuse.instance));
        const std::string id = std::to_string(misuse.returnedId);
        m_review.report({misuse.at,
                         misuse.instance,
                         {top},
                         (top == kNone ? "An update" : m_review.name(top)) + " returned the ID " + id +
                             ", which was never declared.",
                         kNone,
                         misuse.context,
                         {},
                         id});
    }
};

} // namespace

std::unique_ptr<Rule> makePopEmpty(Review& review) {
    return std::make_unique<PopEmpty>(review);
}

std::unique_ptr<Rule> makeUnknownId(Review& review) {
    return std::make_unique<UnknownId>(review);
}

} // namespace inspector
