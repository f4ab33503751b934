#include "history/build/request_matcher.h"

#include "history/queries.h"

#include <numeric>

namespace inspector {

NameStack nameStackOf(const History& history, Index top) {
    NameStack stack;
    for (const Index visit : visitsOf(history, top))
        stack.emplace_back(history.stateOfVisit(visit).name);
    return stack;
}

bool rehearse(const Request& request, NameStack& stack) {
    if (request.op == Op::Pop && stack.empty())
        return false;
    if (request.op == Op::SwitchBase || request.op == Op::Clear)
        stack.clear();
    else if (request.op != Op::Push && !stack.empty())
        stack.pop_back();
    if (request.op != Op::Pop && request.op != Op::Clear)
        stack.emplace_back(request.state);
    return true;
}

bool enqueue(std::vector<Index>& queue, Index request, Op op, Index top) {
    if ((op == Op::Clear || op == Op::Pop) && top == kNone && queue.empty())
        return false;
    if (queue.size() == RequestMatcher::kMaxWaiting)
        queue.erase(queue.begin());
    queue.push_back(request);
    return true;
}

Index RequestMatcher::add(Request request, uint32_t id) {
    const Index instance = request.instance;
    const When at = request.at;
    const Op op = request.op;
    const Index index = m_history.tables().requests.append(std::move(request));
    m_history.tables().instances.edit(instance).requests.append(index);
    m_ids.push_back(id);
    if (!enqueue(m_waiting[instance], index, op, m_history.instance(instance).top)) {
        m_waiting.erase(instance);
        settle(index, Request::Outcome::Applied, at);
    }
    return index;
}

Index RequestMatcher::refuse(Index instance, uint32_t id, When at, std::string reason) {
    const SharedVector<Index>& requests = m_history.instance(instance).requests;
    Index refused = kNone;
    for (Index back = 1; back <= std::min<size_t>(requests.size(), 4 * kMaxWaiting) && refused == kNone;
         ++back) {
        if (m_ids[requests[requests.size() - back]] == id)
            refused = requests[requests.size() - back];
    }
    if (refused == kNone || m_history.request(refused).outcome == Request::Outcome::Refused)
        return kNone;

    if (const auto found = m_waiting.find(instance); found != m_waiting.end()) {
        // If it was taken for applied, then the change was really its twin's.
        const Request was = m_history.request(refused);
        std::vector<Index>& waiting = found->second;
        const auto done = std::find_if(waiting.begin(), waiting.end(), [&](Index other) {
            const Request& twin = m_history.request(other);
            return other == refused || (was.transition != kNone && twin.at.position <= was.transition &&
                                        twin.op == was.op && twin.state == was.state);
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
        if (waiting.empty())
            m_waiting.erase(found);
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
    std::vector<Index>& waiting = found->second;
    std::vector<size_t> matched = byNetEffect(waiting, made);
    if (matched.empty())
        matched = byOwnEffect(waiting, transition);
    bool forced = false;
    for (const size_t i : matched) {
        forced |= m_history.request(waiting[i]).forced;
        settle(waiting[i], Request::Outcome::Applied, whenOf(m_history, transition), transition);
        m_history.tables().appliedRequests.append({transition, waiting[i]});
        waiting[i] = kNone;
    }
    std::erase(waiting, kNone);
    if (waiting.empty())
        m_waiting.erase(found);
    return forced;
}

/// The shortest head of the queue that, done in order, leads to the new stack. This serves games that
/// apply their whole queue and then report the stack once.
std::vector<size_t> RequestMatcher::byNetEffect(const std::vector<Index>& waiting,
                                                const Transition& transition) const {
    NameStack stack = nameStackOf(m_history, transition.before);
    const NameStack after = nameStackOf(m_history, transition.after);
    for (size_t count = 1; count <= waiting.size(); ++count) {
        rehearse(m_history.request(waiting[count - 1]), stack);
        if (stack == after) {
            std::vector<size_t> head(count);
            std::iota(head.begin(), head.end(), 0);
            return head;
        }
    }
    return {};
}

/// The oldest requests that each get a part of the change: a visit begun, a visit ended, or all of them.
std::vector<size_t> RequestMatcher::byOwnEffect(const std::vector<Index>& waiting, Index transition) const {
    StackChange change = changeOf(m_history, transition);
    const bool keptNothing =
        change.left.size() == visitsOf(m_history, m_history.transition(transition).before).size();
    size_t ended = change.left.size();
    std::vector<size_t> matched;
    for (size_t i = 0; i < waiting.size(); ++i) {
        const Request& request = m_history.request(waiting[i]);
        if (request.op == Op::Clear || request.op == Op::Pop) {
            if (request.op == Op::Clear ? !keptNothing : ended == 0)
                continue;
        } else {
            const auto begun = std::find_if(change.entered.begin(), change.entered.end(), [&](Index visit) {
                return request.state.empty() || m_history.stateOfVisit(visit).name == request.state;
            });
            if (begun == change.entered.end())
                continue;
            change.entered.erase(begun);
        }
        if (request.op == Op::Clear || request.op == Op::SwitchBase)
            ended = 0;
        else if (request.op != Op::Push && ended > 0)
            --ended;
        matched.push_back(i);
    }
    return matched;
}

void RequestMatcher::abandon(Index instance, When at) {
    if (const auto node = m_waiting.extract(instance)) {
        for (const Index request : node.mapped())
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
