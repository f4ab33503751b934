// What the game said around its transitions: callbacks, requests, dispatches and watched values.
#pragma once

#include "history/history.h"

#include <optional>

namespace inspector {

struct CallbackView {
    Index state = kNone;
    CallbackKind kind = CallbackKind::Active;
    /// It follows from the stack; the game did not report it.
    bool derived = true;
    int64_t durationNs = kUnknown;
};
/// The callbacks that follow from what a transition did to the stack, in order.
std::vector<CallbackView> derivedCallbacks(const History& history, Index transition);
/// Those that the game reported for a transition, in its order, and the derived ones that it did not.
std::vector<CallbackView> callbacksOf(const History& history, Index transition);

/// The requests that a transition applied, oldest first.
std::vector<Index> requestsOf(const History& history, Index transition);
/// The instance's requests that were still waiting at a moment, oldest first; at most the last 64.
std::vector<Index> pendingRequestsAt(const History& history, Index instance, Moment moment);
/// Who asked for a transition: the context of its request if that has a file, reason or call stack, else its
/// own. Null if neither has.
const Context* askerOf(const History& history, Index transition);
/// The same as an index into the contexts, or kNone.
Index askingContext(const History& history, Index transition);

/// The last detail that a visit was given; empty if it has none.
std::string_view detailOf(const History& history, Index visit);
/// The one that it had at a moment. Its first counts from its beginning.
std::string_view detailAt(const History& history, Index visit, Moment moment);

/// The ID that the instance's update returned last, if it returns any.
std::optional<int32_t> returnedIdAt(const History& history, Index instance, Moment moment);

struct PhaseView {
    bool reached = false;
    float amount = 0;
    /// The layer received something, and the one below it nothing: it consumed the input, or set the time
    /// step to 0. Never true for rendering, or for the bottom layer.
    bool stops = false;
};
struct LayerView {
    /// By Phase.
    std::array<PhaseView, kPhaseCount> phases{};
    /// 1 for the first layer drawn, 0 if it was not drawn.
    int drawOrder = 0;
};
/// The Dispatch that describes an instance's stack at a moment: the last one by the end of its frame, else
/// this stack's first. kNone if the game reported none for this stack.
Index dispatchAt(const History& history, Index instance, const When& moment);
/// The same, or that stack's nearest whole frame if a transition split that one. kNone if there is neither.
Index wholeDispatchAt(const History& history, Index instance, const When& moment);
/// One for each layer of the dispatch's stack, bottom first; none for kNone.
std::vector<LayerView> layersOf(const History& history, Index dispatch);

struct WatchView {
    /// kNone for a value of the machine.
    Index state = kNone;
    std::string name;
    std::string value;
    /// What it was before, if it changed with the instance's last transition or since.
    std::optional<std::string> was;
};
/// The values of the machine, and of the states that are on the stack or left with the last transition.
std::vector<WatchView> watchesAt(const History& history, Index instance, Moment moment);

} // namespace inspector
