#include "history/evidence.h"

#include "history/build/callback_matcher.h"
#include "history/lookups.h"
#include "history/queries.h"

namespace inspector {
namespace {

bool identifiesCaller(const Context& origin) {
    return !origin.file.empty() || !origin.reason.empty() || !origin.calls.empty();
}

std::vector<CallbackView> reportedCallbacks(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    const Instance& instance = history.instance(made.instance);
    std::vector<CallbackView> reported;
    if (instance.callbacks.empty())
        return reported;
    const Index own = instance.transitions.countWhile([&](Index t) { return t < transition; });
    const Index from = own == 0 ? 0 : instance.transitions[own - 1] + 1;
    const Index last = own + CallbackMatcher::kReach;
    const Index to = last < instance.transitions.size() ? instance.transitions[last] : kNone;
    for (Index i =
             instance.callbacks.countWhile([&](Index c) { return history.callback(c).at.position < from; });
         i < instance.callbacks.size(); ++i) {
        const Callback& callback = history.callback(instance.callbacks[i]);
        if (callback.at.position > to ||
            (callback.at.position > transition && callback.at.frame != made.frame))
            break;
        if (callback.transition == transition)
            reported.push_back({callback.state, callback.kind, false, callback.durationNs});
    }
    return reported;
}

} // namespace

std::vector<CallbackView> derivedCallbacks(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    const StackChange change = changeOf(history, transition);
    const Index oldTop = made.before == kNone ? kNone : history.layer(made.before).visit;
    const Index newTop = made.after == kNone ? kNone : history.layer(made.after).visit;
    std::vector<CallbackView> callbacks;
    const auto add = [&](Index visit, CallbackKind kind) {
        callbacks.push_back({history.visit(visit).state, kind});
    };
    for (const Index visit : change.left)
        add(visit, CallbackKind::Inactive);
    // Parents stay active, and a set has no top.
    const bool hasTop = history.machineOfInstance(made.instance).shape == Shape::Stack;
    if (hasTop && oldTop != kNone && oldTop != newTop && history.visit(oldTop).left != transition)
        add(oldTop, CallbackKind::Obscured);
    for (const Index visit : change.entered)
        add(visit, CallbackKind::Active);
    if (hasTop && newTop != kNone && newTop != oldTop)
        add(newTop, CallbackKind::Topmost);
    return callbacks;
}

std::vector<CallbackView> callbacksOf(const History& history, Index transition) {
    std::vector<CallbackView> callbacks = reportedCallbacks(history, transition);
    std::vector<bool> accounted(callbacks.size());
    size_t next = 0; // Where a derived callback goes: after the one that comes before it.
    for (const CallbackView& derived : derivedCallbacks(history, transition)) {
        size_t i = 0;
        while (i < callbacks.size() &&
               (accounted[i] || callbacks[i].state != derived.state || callbacks[i].kind != derived.kind))
            ++i;
        if (i == callbacks.size()) {
            i = next;
            callbacks.insert(callbacks.begin() + i, derived);
            accounted.insert(accounted.begin() + i, false);
        }
        accounted[i] = true;
        next = std::max(next, i + 1);
    }
    return callbacks;
}

std::vector<Index> requestsOf(const History& history, Index transition) {
    const auto& applied = history.appliedRequests();
    std::vector<Index> requests;
    for (Index i = applied.countWhile([&](const History::Sparse& a) { return a.transition < transition; });
         i < applied.size() && applied[i].transition == transition; ++i)
        requests.push_back(static_cast<Index>(applied[i].value));
    return requests;
}

std::vector<Index> pendingRequestsAt(const History& history, Index instance, Moment moment) {
    constexpr Index kLookBack = 64;
    std::vector<Index> pending;
    if (instance == kNone)
        return pending;
    const SharedVector<Index>& requests = history.instance(instance).requests;
    const Index made =
        requests.countWhile([&](Index r) { return happenedBy(history.request(r).at, moment); });
    for (Index i = made - std::min(made, kLookBack); i < made; ++i) {
        const Request& request = history.request(requests[i]);
        if (request.outcome == Request::Outcome::Pending || !happenedBy(request.settled, moment))
            pending.push_back(requests[i]);
    }
    return pending;
}

const Context* askerOf(const History& history, Index transition) {
    const Index context = askingContext(history, transition);
    return context == kNone ? nullptr : &history.context(context);
}

Index askingContext(const History& history, Index transition) {
    for (const Index request : requestsOf(history, transition)) {
        if (identifiesCaller(history.context(history.request(request).context)))
            return history.request(request).context;
    }
    const Index own = history.transition(transition).context;
    return identifiesCaller(history.context(own)) ? own : kNone;
}

std::string_view detailOf(const History& history, Index visit) {
    return detailAt(history, visit, history.now);
}

std::string_view detailAt(const History& history, Index visit, Moment moment) {
    Index detail = history.visit(visit).detail;
    if (detail == kNone)
        return {};
    while (history.detail(detail).earlier != kNone && !happenedBy(history.detail(detail).at, moment)) {
        const Detail& later = history.detail(detail);
        detail = happenedBy(history.detail(later.skip).at, moment) ? later.earlier : later.skip;
    }
    return history.detail(detail).text;
}

std::optional<int32_t> returnedIdAt(const History& history, Index instance, Moment moment) {
    if (instance == kNone)
        return std::nullopt;
    const Instance& machine = history.instance(instance);
    const Index transition = lastTransitionBefore(machine, moment.position);
    const Index count =
        machine.returned.countWhile([&](const auto& returned) { return happenedBy(returned.at, moment); });
    const Index context = transition == kNone ? kNone : history.transition(transition).context;
    const bool transitionHasId = history.context(context).hasReturnedId;
    if (count > 0 && (!transitionHasId || machine.returned[count - 1].at.position > transition))
        return machine.returned[count - 1].id;
    return transitionHasId ? std::optional(history.context(context).returnedId) : std::nullopt;
}

Index dispatchAt(const History& history, Index instance, const When& moment) {
    if (instance == kNone)
        return kNone;
    const Instance& machine = history.instance(instance);
    const SharedVector<Index>& own = machine.dispatches;
    const Index transitions = machine.transitions.countWhile([&](Index t) { return t < moment.position; });
    const Index since = transitions == 0 ? 0 : machine.transitions[transitions - 1] + 1;
    const Index until = transitions < machine.transitions.size() ? machine.transitions[transitions] : kNone;
    const Index first = own.countWhile([&](Index d) { return history.dispatch(d).at.position < since; });
    const Index end = own.countWhile([&](Index d) { return history.dispatch(d).at.position <= until; });
    if (first == end)
        return kNone;
    const Index come = own.countWhile([&](Index d) {
        const When& at = history.dispatch(d).at;
        return at.timeNs <= moment.timeNs || at.frame <= moment.frame;
    });
    Index chosen = std::clamp(come, first + 1, end) - 1;
    // Prefer the stack's first whole frame to the partial one in which it was made.
    if (chosen == first && chosen + 1 < end && history.dispatch(own[chosen]).partial)
        ++chosen;
    return history.dispatch(own[chosen]).top == topAt(history, instance, moment) ? own[chosen] : kNone;
}

Index wholeDispatchAt(const History& history, Index instance, const When& moment) {
    const Index found = dispatchAt(history, instance, moment);
    if (found == kNone || !history.dispatch(found).partial)
        return found;
    const SharedVector<Index>& own = history.instance(instance).dispatches;
    const Index place = own.countWhile([&](Index other) { return other < found; });
    for (const Index beside : {place - 1, place + 1}) {
        if (beside < own.size() && !history.dispatch(own[beside]).partial &&
            history.dispatch(own[beside]).top == history.dispatch(found).top)
            return own[beside];
    }
    return kNone;
}

std::vector<LayerView> layersOf(const History& history, Index dispatch) {
    if (dispatch == kNone)
        return {};
    const Dispatch& frame = history.dispatch(dispatch);
    std::vector<LayerView> layers(visitsOf(history, frame.top).size());
    for (Index depth = 0; depth < layers.size() && depth < frame.count; ++depth) {
        const format::DispatchLayer& reported = history.dispatchLayer(frame.first + depth);
        layers[depth].drawOrder = reported.drawOrder;
        for (int phase = 0; phase < kPhaseCount; ++phase) {
            PhaseView& view = layers[depth].phases[phase];
            view.reached = reported.reached >> phase & 1;
            view.amount = view.reached ? reported.amount[phase] : 0;
            view.stops = phase != static_cast<int>(Phase::Render) && depth > 0 && view.amount != 0 &&
                         layers[depth - 1].phases[phase].amount == 0;
        }
    }
    return layers;
}

std::vector<WatchView> watchesAt(const History& history, Index instance, Moment moment) {
    std::vector<WatchView> watches;
    if (instance == kNone)
        return watches;
    const Instance& machine = history.instance(instance);
    const Index transition = lastTransitionBefore(machine, moment.position);
    const Index previous = transition == kNone ? kNone : previousOf(history, transition);
    std::vector<Index> visits = visitsOf(history, topAt(history, instance, moment));
    if (transition != kNone) {
        const std::vector<Index> left = changeOf(history, transition).left;
        visits.insert(visits.end(), left.begin(), left.end());
    }
    for (const WatchSeries& series : machine.watches) {
        const auto isItsState = [&](Index visit) {
            return areNamesakes(history, history.visit(visit).state, series.state);
        };
        if (series.state != kNone && std::ranges::none_of(visits, isItsState))
            continue;
        const Index count = samplesBy(series, moment);
        if (count == 0)
            continue;
        const WatchSeries::Sample& sample = series.samples[count - 1];
        WatchView view{series.state, series.name, sample.value, {}};
        // What it was at the last transition if it has changed since, else at the one before.
        const Index since = transition != kNone && sample.at.position > transition ? transition : previous;
        const Index then =
            since == kNone ? 0
                           : series.samples.countWhile([&](const auto& s) { return s.at.position <= since; });
        if (count > 1 && then < count) {
            const std::string& was = series.samples[then > 0 ? then - 1 : count - 2].value;
            view.was = was != sample.value ? std::optional(was) : std::nullopt;
        }
        watches.push_back(std::move(view));
    }
    return watches;
}

} // namespace inspector
