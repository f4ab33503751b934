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

bool isSameRequest(const Request& first, const Request& second) {
    return first.op == second.op && first.state == second.state;
}

bool mayRenew(const Request& earlier, const Request& later) {
    // Two pushes or two pops in one frame are meant as two.
    const bool addsUp = later.op == Op::Push || later.op == Op::Pop;
    return isSameRequest(earlier, later) && !earlier.forced && !later.forced &&
           (!addsUp || later.at.frame > earlier.at.frame);
}

bool isNextFrameRenewal(const Request& earlier, const Request& later) {
    return mayRenew(earlier, later) && later.at.frame == earlier.at.frame + 1;
}

std::vector<Index> dequeue(const History& history, std::vector<Index>& queue, Index applied) {
    const auto first = std::ranges::find(queue, applied);
    if (first == queue.end())
        return {};
    auto end = first + 1;
    while (end != queue.end() && mayRenew(history.request(end[-1]), history.request(*end)))
        ++end;
    std::vector<Index> renewals(first + 1, end);
    queue.erase(first, end);
    return renewals;
}

Index makeRoom(const History& history, std::vector<Index>& queue, const Request& next) {
    if (queue.size() < format::kMaxWaitingRequests || !mayRenew(history.request(queue.back()), next) ||
        !mayRenew(history.request(queue[queue.size() - 2]), history.request(queue.back())))
        return kNone;
    const Index renewal = queue.back();
    queue.pop_back();
    return renewal;
}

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
    if (const Index renewal = makeRoom(m_history, waiting.all, request); renewal != kNone)
        settle(renewal, Request::Outcome::Unknown, request.at);
    if (!enqueue(waiting.all, index, request.op, top))
        settle(index, Request::Outcome::Applied, request.at);
    forgetIfIdle(instance, waiting);
    return index;
}

Index RequestMatcher::refuse(Index instance, uint32_t id, When at, std::string reason) {
    const SharedVector<Index>& requests = m_history.instance(instance).requests;
    Index refused = kNone;
    Index next = kNone;
    for (Index back = 1;
         back <= std::min<size_t>(requests.size(), 4 * format::kMaxWaitingRequests) && refused == kNone;
         ++back) {
        if (m_ids[requests[requests.size() - back]] == id)
            refused = requests[requests.size() - back];
        else
            next = requests[requests.size() - back];
    }
    if (refused == kNone || m_history.request(refused).outcome == Request::Outcome::Refused)
        return kNone;

    if (m_history.request(refused).transition != kNone)
        passOnTransition(refused, next);
    if (const auto found = m_waiting.find(instance); found != m_waiting.end()) {
        std::erase(found->second.all, refused);
        std::erase(found->second.forced, refused);
        forgetIfIdle(instance, found->second);
    }
    settle(refused, Request::Outcome::Refused, at);
    m_history.tables().requests.edit(refused).refusal = std::move(reason);
    return refused;
}

void RequestMatcher::passOnTransition(Index refused, Index next) {
    const Request was = m_history.request(refused);
    auto& applied = m_history.tables().appliedRequests;
    Index place = kNone;
    bool nextIsListed = false;
    for (Index i =
             applied.countWhile([&](const History::Sparse& a) { return a.transition < was.transition; });
         i < applied.size() && applied[i].transition == was.transition; ++i) {
        place = applied[i].value == refused ? i : place;
        nextIsListed |= applied[i].value == next;
    }
    // A renewal is not listed.
    if (place == kNone)
        return;
    if (next != kNone && !nextIsListed && m_history.request(next).transition == was.transition) {
        applied.edit(place).value = next;
        return;
    }
    const auto found = m_waiting.find(was.instance);
    if (found == m_waiting.end())
        return;
    std::vector<Index>& waiting = found->second.all;
    const auto heir = std::ranges::find_if(waiting, [&](Index other) {
        return m_history.request(other).at.position <= was.transition &&
               isSameRequest(m_history.request(other), was);
    });
    if (heir == waiting.end())
        return;
    settle(*heir, Request::Outcome::Applied, was.settled, was.transition);
    applied.edit(place).value = *heir;
    waiting.erase(heir);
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
    const std::vector<Index> applied = appliedIncluding(m_history, forced, waiting.all, transition);
    std::erase_if(waiting.renewals, [&](Index request) {
        const Request& renewal = m_history.request(request);
        return renewal.outcome != Request::Outcome::Applied || renewal.settled.frame != made.frame;
    });
    if (applied.empty()) {
        for (const Index request : appliedAmong(m_history, waiting.renewals, transition)) {
            std::erase(waiting.renewals, request);
            apply(request, transition);
        }
    }
    // The newest first, so that none of them is taken for another's renewal.
    std::vector<Index> taken;
    for (auto request = applied.rbegin(); request != applied.rend(); ++request) {
        if (std::ranges::find(waiting.all, *request) == waiting.all.end())
            continue;
        taken.push_back(*request);
        for (const Index renewal : dequeue(m_history, waiting.all, *request)) {
            settle(renewal, Request::Outcome::Applied, whenOf(m_history, transition), transition);
            if (waiting.renewals.size() < format::kMaxWaitingRequests)
                waiting.renewals.push_back(renewal);
        }
    }
    for (auto request = taken.rbegin(); request != taken.rend(); ++request) {
        byRecipe |= std::ranges::binary_search(forced, *request);
        apply(*request, transition);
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

void RequestMatcher::apply(Index request, Index transition) {
    settle(request, Request::Outcome::Applied, whenOf(m_history, transition), transition);
    m_history.tables().appliedRequests.append({transition, request});
}

void RequestMatcher::forgetIfIdle(Index instance, const Waiting& waiting) {
    if (waiting.all.empty() && waiting.forced.empty() && waiting.renewals.empty())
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
