// Which waiting requests a transition applies.
//
// The inspector uses this for every request. The hook uses it for those that recipes made, and marks a
// transition that applies one as forced. So that the two agree, both keep an instance's forced requests in a
// queue of their own, apart from the game's.
#pragma once

#include "records.h"

#include <cstddef>
#include <string_view>

namespace statescope::format {

/// A queue holds this many requests; a further one pushes out the oldest.
constexpr size_t kMaxWaitingRequests = 256;

/// A recipe's request that has waited this long counts as dropped, and no later transition applies it.
constexpr bool hasForcedRequestLapsed(int64_t requestFrame, int64_t frame) {
    return frame - requestFrame > 600;
}

/// It also counts as dropped once the game asks for the same in a later frame. The change is then the game's.
template <class State>
constexpr bool repeatsForcedRequest(Op forcedOp, const State& forcedState, int64_t forcedFrame, Op op,
                                    const State& state, int64_t frame) {
    return frame > forcedFrame && op == forcedOp && state == forcedState;
}

/// Whether the operation ends by putting a state on the stack.
constexpr bool entersState(Op op) {
    return op != Op::Pop && op != Op::Clear;
}

/// How many of a stack's layers the operation leaves in place.
constexpr size_t layersKept(Op op, size_t depth) {
    if (op == Op::SwitchBase || op == Op::Clear)
        return 0;
    return op == Op::Push || depth == 0 ? depth : depth - 1;
}

/// Such a request leads to no transition, so it does not join the queue.
constexpr bool hasNothingToChange(Op op, bool stackIsEmpty, bool queueIsEmpty) {
    return !entersState(op) && stackIsEmpty && queueIsEmpty;
}

namespace detail {

/// The length of the shortest head of the queue that, done in order, gives the new stack; 0 if none does.
template <class Queue, class Stacks>
size_t countAppliedTogether(const Queue& queue, const Stacks& stacks) {
    // The stack so far is the old one's bottom `kept` layers, then the states of the `added` requests.
    size_t kept = stacks.depthBefore();
    uint16_t added[kMaxWaitingRequests];
    size_t addedCount = 0;
    for (size_t i = 0; i < queue.size(); ++i) {
        const size_t depth = layersKept(queue[i].op, kept + addedCount);
        kept = depth < kept ? depth : kept;
        addedCount = depth - kept;
        if (entersState(queue[i].op))
            added[addedCount++] = static_cast<uint16_t>(i);

        bool same = kept + addedCount == stacks.depthAfter();
        for (size_t layer = 0; same && layer < kept; ++layer)
            same = stacks.stateBefore(layer) == stacks.stateAfter(layer);
        for (size_t j = 0; same && j < addedCount; ++j)
            same = queue[added[j]].state == stacks.stateAfter(kept + j);
        if (same)
            return i + 1;
    }
    return 0;
}

/// Matches each request, oldest first, to a part of the change that no older one has taken: a visit begun, a
/// visit ended, or the end of all visits.
template <class Queue, class Stacks, class OnApplied>
void matchRequestsSingly(const Queue& queue, const Stacks& stacks, OnApplied& onApplied) {
    bool unclaimed[kMaxDepth];
    size_t staying = 0;
    for (size_t layer = 0; layer < stacks.depthAfter(); ++layer) {
        unclaimed[layer] = stacks.beginsVisit(layer);
        staying += !unclaimed[layer];
    }
    const auto claimVisit = [&](std::string_view state) {
        for (size_t layer = 0; layer < stacks.depthAfter(); ++layer) {
            if (unclaimed[layer] && (state.empty() || state == stacks.stateAfter(layer))) {
                unclaimed[layer] = false;
                return true;
            }
        }
        return false;
    };
    size_t ended = stacks.depthBefore() - staying;
    for (size_t i = 0; i < queue.size(); ++i) {
        const Op op = queue[i].op;
        const bool applied = entersState(op) ? claimVisit(queue[i].state)
                             : op == Op::Pop ? ended > 0
                                             : staying == 0;
        if (applied) {
            ended = layersKept(op, ended);
            onApplied(i);
        }
    }
}

} // namespace detail

/// Calls `onApplied(index)` for each request that a transition applies, oldest first. Requests are matched by
/// effect, not by kind, since a game may carry out a replace as a pop and a push, or report the stack once
/// for its whole queue.
///
/// `queue` has size() and operator[], and at most kMaxWaitingRequests elements, each with an `op` and the
/// name of a `state`. `stacks` has depthBefore() and depthAfter(), and for a layer stateBefore() and
/// stateAfter(), which are names, and beginsVisit().
template <class Queue, class Stacks, class OnApplied>
void forEachAppliedRequest(const Queue& queue, const Stacks& stacks, OnApplied onApplied) {
    const size_t together = detail::countAppliedTogether(queue, stacks);
    for (size_t i = 0; i < together; ++i)
        onApplied(i);
    if (together == 0)
        detail::matchRequestsSingly(queue, stacks, onApplied);
}

} // namespace statescope::format
