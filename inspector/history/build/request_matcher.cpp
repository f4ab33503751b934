#include "history/build/request_matcher.h"

#include "history/queries.h"

namespace inspector {
namespace {

/// Requests, as format/requests.h wants them.
struct RequestQueue {
    const History& history;
    const std::vector<Index>& requests;

    size_t size() const { return requests.size(); }
    const Request& operator[](size_t index) const { return history.request(requests[index]); }
};

/// The same for a transition.
struct ChangedStacks {
    const History& history;
    Index transition;
    std::vector<Index> before = visitsOf(history, history.transition(transition).before);
    std::vector<Index> after = visitsOf(history, history.transition(transition).after);

    size_t depthBefore() const { return before.size(); }
    size_t depthAfter() const { return after.size(); }
    std::string_view stateBefore(size_t layer) const { return history.stateOfVisit(before[layer]).ownName; }
    std::string_view stateAfter(size_t layer) const { return history.stateOfVisit(after[layer]).ownName; }
    bool beginsVisit(size_t layer) const { return history.visit(after[layer]).entered == transition; }
};

std::vector<Index> appliedAmong(const History& history, const std::vector<Index>& queue, Index transition) {
    std::vector<Index> applied;
    if (!queue.empty())
        format::forEachAppliedRequest(RequestQueue{history, queue}, ChangedStacks{history, transition},
                                      [&](size_t index) { applied.push_back(queue[index]); });
    return applied;
}

/// The waiting requests that a transition applies, oldest first, when it is known to apply `forced`.
std::vector<Index> appliedIncluding(const History& history, const std::vector<Index>& forced,
                                    const std::vector<Index>& waiting, Index transition) {
    std::vector<Index> applied = appliedAmong(history, waiting, transition);
    if (std::ranges::includes(applied, forced))
        return applied;

    // An older request of the game's matched in a forced one's place. Match again with the forced ones first.
    const auto isForced = [&](Index request) { return std::ranges::binary_search(forced, request); };
    std::vector<Index> reordered = waiting;
    std::stable_partition(reordered.begin(), reordered.end(), isForced);
    applied = appliedAmong(history, reordered, transition);
    std::erase_if(applied, isForced);
    applied.insert(applied.end(), forced.begin(), forced.end());
    std::ranges::sort(applied);
    return applied;
}

} // namespace

bool enqueue(std::vector<Index>& queue, Index request, Op op, Index top) {
    if (format::hasNothingToChange(op, top == kNone, queue.empty()))
        return false;
    if (queue.size() == format::kMaxWaitingRequests)
        queue.erase(queue.begin());
    queue.push_back(request);
    return true;
}

bool isDropped(const Request& request, int64_t frame, const Request* next) {
    return request.forced && (format::hasForcedRequestLapsed(request.at.frame, frame) ||
                              (next && !next->forced &&
                               format::repeatsForcedRequest(request.op, request.state, request.at.frame,
                                                            next->op, next->state, frame)));
}

Index RequestMatcher::add(const Request& request, uint32_t id) {
    const Index instance = request.instance;
    Waiting& waiting = m_waiting[instance];
    removeDropped(waiting, request.at, &request);
    const Index index = m_history.tables().requests.append(request);
    m_history.tables().instances.edit(instance).requests.append(index);
    m_ids.push_back(id);

    const Index top = m_history.instance(instance).top;
    if (request.forced)
        enqueue(waiting.forced, index, request.op, top);
    if (!enqueue(waiting.all, index, request.op, top))
        settle(index, Request::Outcome::Applied, request.at);
    forgetIfIdle(instance, waiting);
    return index;
}

Index RequestMatcher::refuse(Index instance, uint32_t id, When at, std::string reason) {
    const SharedVector<Index>& requests = m_history.instance(instance).requests;
    Index refused = kNone;
    for (Index back = 1;
         back <= std::min<size_t>(requests.size(), 4 * format::kMaxWaitingRequests) && refused == kNone;
         ++back) {
        if (m_ids[requests[requests.size() - back]] == id)
            refused = requests[requests.size() - back];
    }
    if (refused == kNone || m_history.request(refused).outcome == Request::Outcome::Refused)
        return kNone;

    if (const auto found = m_waiting.find(instance); found != m_waiting.end()) {
        // If it was matched to a transition, that transition belongs to an equal request that still waits.
        const Request was = m_history.request(refused);
        std::vector<Index>& waiting = found->second.all;
        const auto done = std::ranges::find_if(waiting, [&](Index other) {
            const Request& equal = m_history.request(other);
            return other == refused || (was.transition != kNone && equal.at.position <= was.transition &&
                                        equal.op == was.op && equal.state == was.state);
        });
        if (done != waiting.end()) {
            if (*done != refused) {
                settle(*done, Request::Outcome::Applied, was.settled, was.transition);
                auto& applied = m_history.tables().appliedRequests;
                Index i = applied.countWhile(
                    [&](const History::Sparse& a) { return a.transition < was.transition; });
                while (applied[i].value != refused)
                    ++i;
                applied.edit(i).value = *done;
            }
            waiting.erase(done);
        }
        std::erase(found->second.forced, refused);
        forgetIfIdle(instance, found->second);
    }
    settle(refused, Request::Outcome::Refused, at);
    m_history.tables().requests.edit(refused).refusal = std::move(reason);
    return refused;
}

bool RequestMatcher::match(Index transition) {
    if (m_waiting.empty())
        return false;
    const Transition& made = m_history.transition(transition);
    const auto found = m_waiting.find(made.instance);
    if (found == m_waiting.end())
        return false;
    Waiting& waiting = found->second;
    removeDropped(waiting, whenOf(m_history, transition), nullptr);
    const std::vector<Index> forced = appliedAmong(m_history, waiting.forced, transition);
    bool byRecipe = false;
    for (const Index request : appliedIncluding(m_history, forced, waiting.all, transition)) {
        if (std::erase(waiting.all, request) == 0)
            continue;
        byRecipe |= std::ranges::binary_search(forced, request);
        settle(request, Request::Outcome::Applied, whenOf(m_history, transition), transition);
        m_history.tables().appliedRequests.append({transition, request});
    }
    for (const Index request : forced)
        std::erase(waiting.forced, request);
    forgetIfIdle(made.instance, waiting);
    return byRecipe;
}

void RequestMatcher::removeDropped(Waiting& waiting, When at, const Request* next) {
    const auto dropped = [&](Index request) { return isDropped(m_history.request(request), at.frame, next); };
    for (const Index request : waiting.all) {
        if (dropped(request))
            settle(request, Request::Outcome::Unknown, at);
    }
    std::erase_if(waiting.all, dropped);
    std::erase_if(waiting.forced, dropped);
}

void RequestMatcher::forgetIfIdle(Index instance, const Waiting& waiting) {
    if (waiting.all.empty() && waiting.forced.empty())
        m_waiting.erase(instance);
}

void RequestMatcher::abandon(Index instance, When at) {
    if (const auto node = m_waiting.extract(instance)) {
        for (const Index request : node.mapped().all)
            settle(request, Request::Outcome::Unknown, at);
    }
}

void RequestMatcher::settle(Index request, Request::Outcome outcome, When at, Index transition) {
    Request& settled = m_history.tables().requests.edit(request);
    settled.outcome = outcome;
    settled.settled = at;
    settled.transition = transition;
}

} // namespace inspector
