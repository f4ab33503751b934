// `lost-request`: a request is never answered, or another takes its place.
#include "analysis/rules/request_report.h"
#include "history/evidence.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace inspector {
namespace {

/// When the game ends or asks again this long after a later request was applied, the earlier one counts as
/// overwritten.
constexpr int64_t kFramesToCatchUp = 20;

class LostRequest : public Rule {
    struct Overtaken {
        Index by;
        int64_t frame;
    };

    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        if (m_askers.empty())
            return;
        const std::vector<Index> applied = requestsOf(history(), transition);
        if (applied.empty() || made.forced)
            return;
        const Request& last = history().request(applied.back());
        for (const Index waiting : context().queue(made.instance)) {
            const Request& other = history().request(waiting);
            const bool addsUp =
                other.op == Op::Pop || (other.op == Op::Push && other.at.frame != last.at.frame);
            if (isSameRequest(other, last) && !addsUp)
                m_askers.erase(waiting);
            else if (waiting < applied.back() && m_askers.contains(waiting))
                m_overtaken.try_emplace(waiting, Overtaken{.by = applied.back(), .frame = made.frame});
        }
        if (applied.size() > 1 && gives({&applied.back(), 1}, made))
            findOverwritten(applied, made, change);
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Refusal) {
            m_overwritten.erase({history().request(event.item).instance, event.item});
        } else if (event.type == Event::Type::Callback) {
            excuseEntered(history().callback(event.item));
        } else if (event.type == Event::Type::Request && event.frame != kUnknown) {
            const Request& request = history().request(event.item);
            if (request.forced)
                return;
            findAskedAgain(request);
            const Index asker = m_askers[event.item] = context().topState(request.instance);
            const auto patience = static_cast<int64_t>(context().threshold(request.instance, asker));
            context().atFrame(event.frame + patience + 1,
                              [this, index = event.item, patience] { checkSettled(index, patience); });
        }
    }

    void onEnd() const override {
        for (const auto& [request, report] : m_overwritten)
            context().report(report);
        for (const auto& [index, overtaken] : m_overtaken) {
            const Index instance = history().request(index).instance;
            if (context().frame() - overtaken.frame >= kFramesToCatchUp && m_askers.contains(index) &&
                std::ranges::count(context().queue(instance), index) > 0 && !isRenewal(index) &&
                !context().cancelsOut(instance, index))
                context().report(overwrittenReport(index, overtaken.by));
        }
    }

    void onUnknownEnd() const override { onEnd(); }

    void checkSettled(Index index, int64_t patience) {
        m_overtaken.erase(index);
        m_entered.erase(index);
        const auto asker = m_askers.extract(index);
        const Request& request = history().request(index);
        const bool settledInTime = request.outcome != Request::Outcome::Pending &&
                                   request.settled.frame <= request.at.frame + patience;
        if (!asker || settledInTime || context().cancelsOut(request.instance, index))
            return;
        const std::string message = "The request to " + requestText(request) +
                                    " was neither applied nor refused within " + countOf(patience, "frame") +
                                    '.';
        context().report(reportOf(request, asker.mapped(), message));
    }

    bool isRenewal(Index index) const {
        const std::vector<Index>& queue = context().queue(history().request(index).instance);
        const auto place = std::ranges::find(queue, index);
        return place != queue.begin() && mayRenew(history().request(place[-1]), history().request(index));
    }

    /// Whether these requests, done in order, make the transition's change.
    bool gives(std::span<const Index> requests, const Transition& made) const {
        std::vector<std::string> stack = namesOf(history(), made.before);
        for (const Index index : requests) {
            const Request& request = history().request(index);
            stack.resize(format::layersKept(request.op, stack.size()));
            if (format::entersState(request.op))
                stack.push_back(request.state);
        }
        return stack == namesOf(history(), made.after);
    }

    /// The last request alone explains the transition. The game has the rest of the frame to refuse the
    /// others.
    void findOverwritten(const std::vector<Index>& applied, const Transition& made,
                         const StackChange& change) {
        const bool isWholeQueue = gives(applied, made);
        for (size_t i = 0; i + 1 < applied.size(); ++i) {
            const Request& request = history().request(applied[i]);
            const Request& next = history().request(applied[i + 1]);
            const bool isTakenBack = request.op == Op::Push && next.op == Op::Pop;
            const bool hadEffect =
                format::entersState(request.op)
                    ? request.state.empty() || m_entered.contains(applied[i]) ||
                          std::ranges::any_of(change.entered,
                                              [&](Index visit) {
                                                  return history().stateOfVisit(visit).ownName ==
                                                         request.state;
                                              })
                    : isWholeQueue;
            if (hadEffect || isTakenBack || isSameRequest(request, next) ||
                isSameRequest(request, history().request(applied.back())) || !m_askers.contains(applied[i]))
                continue;
            reportUnlessRefused(applied[i], applied.back(), made.frame);
        }
    }

    /// A player whose request was lost tries again, and that transition would pass for the first one's.
    void findAskedAgain(const Request& again) {
        if (m_overtaken.empty())
            return;
        const std::vector<Index>& queue = context().queue(again.instance);
        const auto earlier = std::find_if(queue.rbegin(), queue.rend(), [&](Index index) {
            return isSameRequest(history().request(index), again);
        });
        const auto found = earlier == queue.rend() ? m_overtaken.end() : m_overtaken.find(*earlier);
        if (found == m_overtaken.end() || again.at.frame - found->second.frame < kFramesToCatchUp ||
            !m_askers.contains(*earlier) || m_entered.contains(*earlier) || isRenewal(*earlier) ||
            context().cancelsOut(again.instance, *earlier))
            return;
        reportUnlessRefused(*earlier, found->second.by, again.at.frame);
        m_askers.erase(*earlier);
    }

    void reportUnlessRefused(Index request, Index by, int64_t frame) {
        const std::pair key(history().request(request).instance, request);
        m_overwritten[key] = overwrittenReport(request, by);
        context().atFrame(frame + 1, [this, key] {
            if (auto found = m_overwritten.extract(key))
                context().report(std::move(found.mapped()));
        });
    }

    /// A game that reports its stack once a frame shows only by its callbacks that it passed through a state.
    void excuseEntered(const Callback& callback) {
        if (callback.kind != CallbackKind::Active)
            return;
        const auto asksForIt = [&](Index index) {
            const Request& request = history().request(index);
            return request.state == history().state(callback.state).ownName;
        };
        for (const Index waiting : context().queue(callback.instance)) {
            if (asksForIt(waiting) && m_askers.contains(waiting))
                m_entered.insert(waiting);
        }
        const auto first = m_overwritten.lower_bound({callback.instance, 0});
        for (auto next = first; next != m_overwritten.end() && next->first.first == callback.instance;)
            next = asksForIt(next->first.second) ? m_overwritten.erase(next) : std::next(next);
    }

    Report overwrittenReport(Index index, Index by) const {
        const Request& request = history().request(index);
        Report found =
            reportOf(request, m_askers.at(index),
                     "The request to " + requestText(request) + " was overwritten by another, to " +
                         requestText(history().request(by)) + '.');
        found.detail += " overwritten";
        found.newCase = true;
        return found;
    }

    /// By request. Of those whose time is not up yet: the state that was on top.
    std::map<Index, Index> m_askers;
    /// Those that still wait, although a later one has been applied.
    std::map<Index, Overtaken> m_overtaken;
    /// Those whose state has been told that it is active.
    std::set<Index> m_entered;
    /// To be reported when the frame ends, by instance and request.
    std::map<std::pair<Index, Index>, Report> m_overwritten;
};

} // namespace

const RuleFactory makeLostRequest = makeRule<LostRequest>;

} // namespace inspector
