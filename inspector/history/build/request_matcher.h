// Matches each request to the later transition that has its effect.
#pragma once

#include "format/requests.h"
#include "history/history.h"

#include <unordered_map>

namespace inspector {

/// Whether the two ask for the same.
bool isSameRequest(const Request& first, const Request& second);
/// Whether a request may only repeat the one before it, rather than ask for a second change.
bool mayRenew(const Request& earlier, const Request& later);
/// The same, in the very next frame.
bool isNextFrameRenewal(const Request& earlier, const Request& later);
/// Takes an applied request out of its instance's queue, and with it those that renewed it, which it returns.
std::vector<Index> dequeue(const History& history, std::vector<Index>& queue, Index applied);
/// Before a request joins a full queue: takes out the renewal that it stands in for, and returns that or
/// kNone.
Index makeRoom(const History& history, std::vector<Index>& queue, const Request& next);
/// Adds a request to its instance's queue, unless it has nothing to change: then the answer is false.
bool enqueue(std::vector<Index>& queue, Index request, Op op, Index top);
/// Whether a recipe's request counts as dropped in this frame. `next` is a request just made, or null.
bool isDropped(const Request& request, int64_t frame, const Request* next);

class RequestMatcher {
public:
    explicit RequestMatcher(History& history) : m_history(history) {}

    /// Appends it to the history, and returns its index. `id` is the game's number for it.
    Index add(const Request& request, uint32_t id);
    /// Returns the request's index, or kNone if it is not known.
    Index refuse(Index instance, uint32_t id, When at, std::string reason);
    /// The transition has just been appended. Returns whether a recipe asked for it. The hook marks the same
    /// transitions, but that of release 0.1.0 missed some.
    bool match(Index transition);
    /// Gives the instance's waiting requests the outcome Unknown.
    void abandon(Index instance, When at);

private:
    /// An instance's requests, oldest first.
    struct Waiting {
        std::vector<Index> all;
        /// Those of recipes, kept exactly as the hook keeps them.
        std::vector<Index> forced;
        /// Those that were settled as renewals. The game may yet apply each of them, within the frame.
        std::vector<Index> renewals;
    };

    void removeDropped(Waiting& waiting, When at, const Request* next);
    /// `refused` had been matched to a transition. Gives that to an equal request, if there is one. `next` is
    /// its instance's next request, or kNone.
    void passOnTransition(Index refused, Index next);
    void apply(Index request, Index transition);
    void forgetIfIdle(Index instance, const Waiting& waiting);
    void settle(Index request, Request::Outcome outcome, When at, Index transition = kNone);

    History& m_history;
    /// By instance, for those that have any.
    std::unordered_map<Index, Waiting> m_waiting;
    /// By request.
    std::vector<uint32_t> m_ids;
};

} // namespace inspector
