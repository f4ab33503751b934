// `pop-empty` and `unknown-id`: calls that could not be carried out.
#include "analysis/rules/rule.h"

#include <unordered_map>

namespace inspector {
namespace {

class PopEmpty : public Rule {
    void onTransition(Index, const Transition& made, const StackChange&) override {
        if (made.after == kNone)
            m_records[made.instance].lastTop = stateOf(history(), made.before);
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Request) {
            checkRequest(event.item);
        } else if (event.type == Event::Type::Refusal) {
            std::erase(m_records[history().request(event.item).instance].reported, event.item);
        } else if (event.type == Event::Type::Close) {
            m_records.erase(event.item);
        } else if (event.type == Event::Type::Misuse) {
            const Misuse& misuse = history().misuse(event.item);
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
        const Request& request = history().request(index);
        if (request.op != Op::Pop || request.forced)
            return;
        // A pop that is asked for again in each frame, with no input to cause it, is one pop.
        const auto renews = [](const Request* earlier, const Request& later) {
            return earlier && later.op == Op::Pop && isNextFrameRenewal(*earlier, later) && !later.afterInput;
        };
        size_t depth = visitsOf(history(), context().top(request.instance)).size();
        const Request* previous = nullptr;
        for (const Index queued : context().queue(request.instance)) {
            const Request& asked = history().request(queued);
            if (!renews(previous, asked))
                depth = format::layersKept(asked.op, depth) + format::entersState(asked.op);
            previous = &asked;
        }
        if (depth > 0 || renews(previous, request))
            return;
        if (std::vector<Index>& reported = m_records[request.instance].reported;
            reported.size() < format::kMaxWaitingRequests)
            reported.push_back(index);
        report(request.at, request.instance, request.context, "A pop was requested with nothing left to pop");
    }

    void report(When at, Index instance, Index origin, std::string what) {
        const Index top = context().topState(instance);
        const Index last = top == kNone ? m_records[instance].lastTop : top;
        if (top != kNone)
            what += ": the requests before it already remove " + context().name(top) + " and all under it";
        else if (last != kNone)
            what += ", after " + context().name(last) + " had left";
        context().report(
            {.at = at, .instance = instance, .states = {last}, .message = what + '.', .context = origin});
    }

    std::unordered_map<Index, InstanceRecord> m_records;
};

class UnknownId : public Rule {
    void onEvent(const Event& event) override {
        if (event.type != Event::Type::Misuse)
            return;
        const Misuse& misuse = history().misuse(event.item);
        if (misuse.what != format::MisuseKind::UnknownId)
            return;
        const Index top = context().topState(misuse.instance);
        const std::string id = std::to_string(misuse.returnedId);
        const std::string message = (top == kNone ? "An update" : context().name(top)) + " returned the ID " +
                                    id + ", which was never declared.";
        context().report({.at = misuse.at,
                          .instance = misuse.instance,
                          .states = {top},
                          .message = message,
                          .context = misuse.context,
                          .detail = id});
    }
};

} // namespace

const RuleFactory makePopEmpty = makeRule<PopEmpty>;
const RuleFactory makeUnknownId = makeRule<UnknownId>;

} // namespace inspector
