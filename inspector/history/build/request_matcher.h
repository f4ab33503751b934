// Matches each request to the later transition that has its effect.
#pragma once

#include "history/history.h"

#include <string_view>
#include <unordered_map>

namespace inspector {

/// A stack by its states' names, bottom first. It points into the history, and lasts until that changes.
using NameStack = std::vector<std::string_view>;
NameStack nameStackOf(const History& history, Index top);
/// Does to a stack what a request asks for. False for a pop with nothing to pop.
bool rehearse(const Request& request, NameStack& stack);
/// Adds a request to its instance's queue, unless it has nothing to change: then the answer is false.
bool enqueue(std::vector<Index>& queue, Index request, Op op, Index top);

class RequestMatcher {
public:
    /// Of an instance's waiting requests, only this many of the newest can still be matched or refused.
    static constexpr size_t kMaxWaiting = 256;

    explicit RequestMatcher(History& history) : m_history(history) {}

    /// Appends it to the history, and returns its index. `id` is the game's number for it.
    Index add(Request request, uint32_t id);
    /// Returns the request's index, or kNone if it is not known.
    Index refuse(Index instance, uint32_t id, When at, std::string reason);
    /// The transition has just been appended. Returns whether a recipe asked for it.
    bool match(Index transition);
    /// What becomes of the instance's waiting requests will never be known.
    void abandon(Index instance, When at);

private:
    std::vector<size_t> byNetEffect(const std::vector<Index>& waiting, const Transition& transition) const;
    std::vector<size_t> byOwnEffect(const std::vector<Index>& waiting, Index transition) const;
    void settle(Index request, Request::Outcome outcome, When at, Index transition = kNone);

    History& m_history;
    /// By instance, oldest first; never empty.
    std::unordered_map<Index, std::vector<Index>> m_waiting;
    /// By request.
    std::vector<uint32_t> m_ids;
};

} // namespace inspector
