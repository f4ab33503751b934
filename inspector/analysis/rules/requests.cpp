// `request-race` and `lost-request`: requests pile up in a game's queue, or are never answered.
#include "analysis/rules/rule.h"
#include "history/evidence.h"
#include "words/labels.h"

#include <map>

namespace inspector {
namespace {

/// `asker` is the state that was on top when the request was made.
Report reportOf(const Request& request, Index asker, std::string message) {
    return {.at = request.at,
            .instance = request.instance,
            .states = {asker},
            .message = std::move(message),
            .context = request.context,
            .detail = requestText(request)};
}

/// A game that refuses the second request within the frame has the race under control.
class RequestRace : public Rule {
    void onTransition(Index transition, const Transition&, const StackChange&) override {
        if (m_suspects.empty())
            return;
        for (const Index request : requestsOf(history(), transition))
            confirm(request);
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Refusal)
            m_suspects.erase(event.item);
        if (event.type != Event::Type::Request)
            return;
        const Request& second = history().request(event.item);
        const std::vector<Index>& queue = context().queue(second.instance);
        if (!second.afterInput || second.forced || queue.empty() || history().request(queue.back()).forced ||
            context().cancelsOut(second.instance, queue.back()))
            return;
        m_suspects[event.item] =
            reportOf(second, context().topState(second.instance),
                     "Input arrived while the request to " + requestText(history().request(queue.back())) +
                         " was still queued, and a second request followed: " + requestText(second) + '.');
        context().atFrame(event.frame + 1, [this, request = event.item] { confirm(request); });
    }

    void onEnd() const override {
        for (const auto& [request, report] : m_suspects)
            context().report(report);
    }

    void confirm(Index request) {
        if (auto suspect = m_suspects.extract(request))
            context().report(std::move(suspect.mapped()));
    }

    std::map<Index, Report> m_suspects;
};

class LostRequest : public Rule {
    void onEvent(const Event& event) override {
        if (event.type != Event::Type::Request || event.frame == kUnknown)
            return;
        const Request& request = history().request(event.item);
        const Index asker = context().topState(request.instance);
        const auto patience = static_cast<int64_t>(context().threshold(request.instance, asker));
        if (!request.forced)
            context().atFrame(event.frame + patience + 1, [this, index = event.item, asker, patience] {
                checkSettled(index, asker, patience);
            });
    }

    void checkSettled(Index index, Index asker, int64_t patience) {
        const Request& request = history().request(index);
        const bool settledInTime = request.outcome != Request::Outcome::Pending &&
                                   request.settled.frame <= request.at.frame + patience;
        if (settledInTime || context().cancelsOut(request.instance, index))
            return;
        const std::string message = "The request to " + requestText(request) +
                                    " was neither applied nor refused within " + countOf(patience, "frame") +
                                    '.';
        context().report(reportOf(request, asker, message));
    }
};

} // namespace

const RuleFactory makeRequestRace = makeRule<RequestRace>;
const RuleFactory makeLostRequest = makeRule<LostRequest>;

} // namespace inspector
