#include "debugger/forcings.h"

#include "debugger/recipes.h"
#include "history/evidence.h"
#include "history/queries.h"

namespace inspector {
namespace {

/// A recipe that changes nothing itself gives the game this long to apply what it queued.
constexpr int64_t kSettlingFrames = 2;

bool changedTheStackItself(const History& history, const Forcing& forcing) {
    const Index last = lastTransitionBefore(history.instance(forcing.instance), forcing.at.position);
    return last != kNone && history.transition(last).forced &&
           history.transition(last).frame == forcing.at.frame;
}

/// A Forcing is recorded when its recipe ends: after the changes that it makes, and before those that it
/// queues.
const Forcing* forcingOfTransition(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    if (!made.forced)
        return nullptr;
    When asked = whenOf(history, transition);
    bool requested = false;
    for (const Index request : requestsOf(history, transition)) {
        if (history.request(request).forced) {
            asked = history.request(request).at;
            requested = true;
        }
    }
    const Forcing* before = nullptr;
    const Forcing* after = nullptr;
    for (const Forcing& forcing : history.forcings()) {
        if (forcing.instance == made.instance && !after)
            (happenedBy(asked, forcing.at) ? after : before) = &forcing;
    }
    const bool mayBeQueued = !requested && before && before->outcome == format::ForceOutcome::Done &&
                             made.frame <= before->at.frame + kSettlingFrames &&
                             !changedTheStackItself(history, *before);
    if (!mayBeQueued)
        return after;
    if (!after || after->at.frame != made.frame)
        return before;
    const std::optional<KnownRecipe> earlier = findRecipe(history, before->recipe);
    const Index top = stateOf(history, made.after);
    return earlier && top != kNone && (!earlier->name || earlier->name == history.state(top).ownName) ? before
                                                                                                      : after;
}

/// The first transition of the machine's first instance, or kNone.
Index firstTransitionOf(const History& history, Index machine) {
    const Instance& first = history.instance(history.machine(machine).instances[0]);
    return first.transitions.empty() ? kNone : first.transitions[0];
}

} // namespace

const Forcing* forcingOfVisit(const History& history, Index visit) {
    const Index entered = history.visit(visit).entered;
    const Forcing* forcing = (entered & Visit::kBoundary) ? nullptr : forcingOfTransition(history, entered);
    return forcing && forcing->outcome == format::ForceOutcome::Done ? forcing : nullptr;
}

bool isLastOfItsForcing(const History& history, Index visit) {
    const Forcing* forcing = forcingOfVisit(history, visit);
    if (!forcing)
        return false;
    const Index entered = history.visit(visit).entered;
    const SharedVector<Index>& transitions = history.instance(forcing->instance).transitions;
    Index top = history.transition(entered).after;
    for (Index later = transitions.countWhile([entered](Index made) { return made <= entered; });
         later < transitions.size() && forcingOfTransition(history, transitions[later]) == forcing; ++later)
        top = history.transition(transitions[later]).after;
    return top != kNone && history.layer(top).visit == visit;
}

bool isSubordinate(const History& history, Index machine) {
    return history.machine(machine).home.machine != kNone ||
           (machine != 0 && history.machine(machine).instancesOpened > 1);
}

bool isOpenAtStart(const History& history, Index machine) {
    if (history.machine(machine).instances.empty())
        return false;
    const Index instance = history.machine(machine).instances[0];
    const Index first = firstTransitionOf(history, machine);
    const When opened = history.instance(instance).resets[0].at;
    if (!history.gaps().empty() && opened.timeNs <= history.gaps().back().at.timeNs)
        return !isSubordinate(history, machine) || history.machines().size() == 1;
    // However late it was opened, it has taken a forced start before.
    const Forcing* forcing = first == kNone ? nullptr : forcingOfTransition(history, first);
    if (instance == 0 || (forcing && forcing->at.frame == history.transition(first).frame))
        return true;
    if (history.transitions().empty())
        return true;
    // It may be open only because that recipe ran.
    if (const Transition& start = history.transition(0); start.forced && start.instance != instance)
        return opened.position == 0 && !isSubordinate(history, machine);
    const int64_t startFrame = history.transition(0).frame;
    if (opened.frame > startFrame)
        return false;
    // No frame is recorded with an opening, so it has that of the record before. Its first change may be
    // nearer.
    const int64_t startNs = history.transition(0).timeNs;
    return first == kNone || history.transition(first).frame <= startFrame + 1 ||
           opened.timeNs - startNs < history.transition(first).timeNs - opened.timeNs;
}

} // namespace inspector
