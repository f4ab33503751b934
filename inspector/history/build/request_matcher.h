// Matches each request to the later transition that has its effect.
#pragma once

#include "format/requests.h"
#include "history/history.h"

#include <string_view>
#include <unordered_map>

namespace inspector {

/// A stack by its states' names, bottom first. It points into the history, and lasts until that changes.
using NameStack = std::vector<std::string_view>;
NameStack nameStackOf(const History& history, Index top);
/// Does to a stack what a request asks for.
void applyRequest(const Request& request, NameStack& stack);
/// Adds a request to its instance's queue, unless it has nothing to change: then the answer is false.
bool enqueue(std::vector<Index>& queue, Index request, Op op, Index top);
/// Removes the requests of recipes that can no longer be applied in this frame. They stay pending.
void removeLapsed(const History& history, std::vector<Index>& queue, int64_t frame);

class RequestMatcher {
public:
    explicit RequestMatcher(History& history) : m_history(history) {}

    /// Appends it to the history, and returns its index. `id` is the game's number for it.
    Index add(Request request, uint32_t id);
    /// Returns the request's index, or kNone if it is not known.
    Index refuse(Index instance, uint32_t id, When at, std::string reason);
    /// The transition has just been appended. Returns whether a recipe asked for it, which the hook has said
    /// already, except that the hook of release 0.1.0 missed some.
    bool match(Index transition);
    /// What becomes of the instance's waiting requests will never be known.
    void abandon(Index instance, When at);

private:
    /// An instance's requests, oldest first.
    struct Waiting {
        std::vector<Index> all;
        /// Those of recipes, kept exactly as the hook keeps them.
        std::vector<Index> forced;
    };

    std::vector<Index> appliedBeside(const std::vector<Index>& forced, const std::vector<Index>& waiting,
                                     Index transition) const;
    void forgetIfIdle(Index instance, const Waiting& waiting);
    void settle(Index request, Request::Outcome outcome, When at, Index transition = kNone);

    History& m_history;
    /// By instance, for those that have any.
    std::unordered_map<Index, Waiting> m_waiting;
    /// By request.
    std::vector<uint32_t> m_ids;
};

} // namespace inspector
