// Matches each request to the later transition that has its effect.
#pragma once

#include "format/requests.h"
#include "history/history.h"

#include <unordered_map>

namespace inspector {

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
    };

    void removeDropped(Waiting& waiting, When at, const Request* next);
    void forgetIfIdle(Index instance, const Waiting& waiting);
    void settle(Index request, Request::Outcome outcome, When at, Index transition = kNone);

    History& m_history;
    /// By instance, for those that have any.
    std::unordered_map<Index, Waiting> m_waiting;
    /// By request.
    std::vector<uint32_t> m_ids;
};

} // namespace inspector
