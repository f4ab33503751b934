// `request-race`: input makes a second request while the first is still queued.
#include "analysis/rules/request_report.h"
#include "history/evidence.h"
#include "words/labels.h"

#include <map>

namespace inspector {
namespace {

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
        // Asked for in three frames running, it is being renewed; in two, it may be a double click.
        const bool repeats = !queue.empty() && isNextFrameRenewal(history().request(queue.back()), second);
        if (repeats && queue.size() > 1 &&
            mayRenew(history().request(queue[queue.size() - 2]), history().request(queue.back()))) {
            m_suspects.erase(queue.back());
            return;
        }
        if (!second.afterInput || second.forced || queue.empty() || history().request(queue.back()).forced ||
            context().cancelsOut(second.instance, queue.back()))
            return;
        m_suspects[event.item] =
            reportOf(second, context().topState(second.instance),
                     "Input arrived while the request to " + requestText(history().request(queue.back())) +
                         " was still queued, and a second request followed: " + requestText(second) + '.');
        context().atFrame(event.frame + (repeats ? 2 : 1),
                          [this, request = event.item] { confirm(request); });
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

} // namespace

const RuleFactory makeRequestRace = makeRule<RequestRace>;

} // namespace inspector
