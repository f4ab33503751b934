#include "history/queries.h"

#include "history/measured_bars.h"

#include <tuple>

namespace inspector {
namespace {

/// How many of the instance's transitions and resets have happened by a moment.
struct Progress {
    Index transitions;
    Index resets;
};

Progress progressAt(const Instance& instance, Moment moment) {
    return {instance.transitions.countWhile([&](Index t) { return t < moment.position; }),
            instance.resets.countWhile(
                [&](const Instance::Reset& reset) { return happenedBy(reset.at, moment); })};
}

/// The reset that is what happened last; null if that was a transition, or nothing has happened.
const Instance::Reset* latestReset(const Instance& instance, Progress done) {
    if (done.resets == 0)
        return nullptr;
    const Instance::Reset& reset = instance.resets[done.resets - 1];
    const bool isLast =
        done.transitions == 0 || reset.at.position > instance.transitions[done.transitions - 1];
    return isLast ? &reset : nullptr;
}

/// The stack that an instance shows, which is none while it is closed, and since when.
struct Shown {
    Index top = kNone;
    When since;
};

Shown shownAfter(const History& history, const Instance& instance, Progress done) {
    if (const Instance::Reset* reset = latestReset(instance, done))
        return {reset->open ? reset->top : kNone, reset->at};
    if (done.transitions == 0)
        return {};
    const Index transition = instance.transitions[done.transitions - 1];
    return {history.transition(transition).after, whenOf(history, transition)};
}

/// Moves `done` past the instance's next transition or reset. False at the end.
bool advance(const Instance& instance, Progress& done) {
    const bool hasTransition = done.transitions < instance.transitions.size();
    const bool hasReset = done.resets < instance.resets.size();
    if (hasReset && (!hasTransition ||
                     instance.resets[done.resets].at.position <= instance.transitions[done.transitions]))
        ++done.resets;
    else if (hasTransition)
        ++done.transitions;
    return hasTransition || hasReset;
}

Progress progressBy(const History& history, const Instance& instance, int64_t place, const Measure& measure) {
    return {
        instance.transitions.countWhile([&](Index t) { return measure(whenOf(history, t)) <= place; }),
        instance.resets.countWhile([&](const Instance::Reset& reset) { return measure(reset.at) <= place; })};
}

When boundaryOrTransition(const History& history, Index index) {
    return index & Visit::kBoundary ? history.boundary(index & ~Visit::kBoundary) : whenOf(history, index);
}

} // namespace

Index findMachine(const History& history, std::string_view name) {
    return history.machinesByName().find(history.machines(), name);
}

Index findState(const History& history, Index machine, std::string_view name) {
    if (machine == kNone)
        return kNone;
    for (const Index state : history.machine(machine).states) {
        if (history.state(state).name == name)
            return state;
    }
    return kNone;
}

Index mainMachine(const History& history) {
    const auto rank = [&](Index index) {
        const Machine& machine = history.machine(index);
        return std::tuple(machine.transitions == 0, machine.instancesOpened > 1,
                          machine.instances.empty() ? kNone : machine.instances[0]);
    };
    Index best = history.machines().empty() ? kNone : 0;
    for (Index machine = 1; machine < history.machines().size(); ++machine) {
        if (rank(machine) < rank(best))
            best = machine;
    }
    return best;
}

Index mainInstance(const History& history, Index machine) {
    if (machine == kNone)
        return kNone;
    const auto rank = [&](Index index) {
        const Instance& instance = history.instance(index);
        return std::pair(instance.open,
                         instance.open ? -int64_t{instance.ordinal} : instance.resets.back().at.timeNs);
    };
    Index best = kNone;
    for (const Index instance : history.machine(machine).instances) {
        if (best == kNone || rank(instance) >= rank(best))
            best = instance;
    }
    return best;
}

const Home& homeOf(const History& history, Index instance) {
    const Home& own = history.instance(instance).home;
    return own.machine != kNone ? own : history.machineOfInstance(instance).home;
}

bool isHomeState(std::string_view homeState, std::string_view stateName, Shape shape) {
    return stateName == homeState || (shape == Shape::Nested && splitPath(stateName).back() == homeState);
}

When whenOf(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    return {{transition + 1, made.timeNs}, made.frame};
}

When momentAt(const History& history, int64_t timeNs) {
    if (timeNs >= history.now.timeNs)
        return history.now;
    const Index position = history.transitions().countWhile(
        [&](const Transition& transition) { return transition.timeNs <= timeNs; });
    int64_t frame = position > 0 ? history.transition(position - 1).frame : kUnknown;
    if (history.clock == Clock::Frames)
        frame = std::max(frame, timeNs / kFrameNs);
    if (const Index count =
            history.dispatches().countWhile([&](const Dispatch& d) { return d.at.timeNs <= timeNs; }))
        frame = std::max(frame, history.dispatch(count - 1).at.frame);
    return {{position, timeNs}, frame};
}

std::optional<int64_t> reportedTime(const History& history, Index transition) {
    if (!history.transition(transition).timeAdjusted)
        return history.transition(transition).timeNs;
    const auto& times = history.reportedTimes();
    const Index at =
        times.countWhile([&](const History::Sparse& time) { return time.transition < transition; });
    if (at < times.size() && times[at].transition == transition)
        return times[at].value;
    return std::nullopt;
}

Index topAt(const History& history, Index instance, Moment moment) {
    if (instance == kNone)
        return kNone;
    const Instance& machine = history.instance(instance);
    const Progress done = progressAt(machine, moment);
    const Instance::Reset* reset = latestReset(machine, done);
    return reset ? reset->top : shownAfter(history, machine, done).top;
}

bool isOpenAt(const History& history, Index instance, Moment moment) {
    if (instance == kNone)
        return false;
    const Progress done = progressAt(history.instance(instance), moment);
    const Instance::Reset* reset = latestReset(history.instance(instance), done);
    return reset ? reset->open : done.transitions > 0;
}

std::vector<Index> visitsOf(const History& history, Index top) {
    std::vector<Index> visits;
    for (Index layer = top; layer != kNone; layer = history.layer(layer).below)
        visits.push_back(history.layer(layer).visit);
    std::ranges::reverse(visits);
    return visits;
}

std::vector<std::string> namesOf(const History& history, Index top) {
    std::vector<std::string> names;
    for (const Index visit : visitsOf(history, top))
        names.push_back(history.stateOfVisit(visit).ownName);
    return names;
}

When beginOf(const History& history, Index visit) {
    return boundaryOrTransition(history, history.visit(visit).entered);
}

std::optional<When> endOf(const History& history, Index visit) {
    const Index left = history.visit(visit).left;
    return left == kNone ? std::nullopt : std::optional(boundaryOrTransition(history, left));
}

std::vector<Occupancy> occupancyAt(const History& history, Index machine, Moment moment) {
    if (machine == kNone)
        return {};
    const Machine& counted = history.machine(machine);
    std::vector<Occupancy> occupancy(counted.states.size());
    std::vector<Index> countedFor(counted.states.size(), kNone);
    const bool isNow = happenedBy(history.now, moment);
    for (const Index index : counted.instances) {
        const Instance& instance = history.instance(index);
        const Index top = isNow ? (instance.open ? instance.top : kNone)
                                : shownAfter(history, instance, progressAt(instance, moment)).top;
        for (Index layer = top; layer != kNone; layer = history.layer(layer).below) {
            const Index number = history.state(stateOf(history, layer)).number;
            occupancy[number].topmost += layer == top || counted.shape == Shape::Set;
            occupancy[number].present += countedFor[number] != index;
            countedFor[number] = index;
        }
    }
    return occupancy;
}

std::vector<Bar> barsBetween(const History& history, Index instance, int64_t fromNs, int64_t toNs,
                             int64_t resolutionNs) {
    return barsAlong(history, instance, fromNs, toNs, resolutionNs, [](const When& at) { return at.timeNs; });
}

std::vector<Bar> barsAlong(const History& history, Index instance, int64_t from, int64_t to,
                           int64_t resolution, const Measure& measure) {
    std::vector<Bar> bars;
    if (instance == kNone)
        return bars;
    const Instance& machine = history.instance(instance);
    std::vector<size_t> showing; // Into `bars`, by depth.
    // `shown` is the outcome of changes from `earliest` on, which are more than one where they are sampled.
    const auto show = [&](Shown shown, int64_t earliest) {
        const std::vector<Index> visits = visitsOf(history, shown.top);
        for (size_t depth = 0; depth < std::max(visits.size(), showing.size()); ++depth) {
            const bool had = depth < showing.size();
            if (had && depth < visits.size() && bars[showing[depth]].visit == visits[depth])
                continue;
            if (had)
                bars[showing[depth]].endNs = std::min(bars[showing[depth]].endNs, measure(shown.since));
            if (depth >= visits.size())
                continue;
            const Index visit = visits[depth];
            const bool restored = history.visit(visit).entered & Visit::kBoundary && !had;
            showing.resize(std::max(showing.size(), depth + 1));
            showing[depth] = bars.size();
            bars.push_back({visit, static_cast<Index>(depth),
                            std::max(measure(beginOf(history, visit)), restored ? 0 : earliest),
                            measure(endOf(history, visit).value_or(history.now))});
        }
        showing.resize(visits.size());
    };

    Progress done = progressBy(history, machine, std::max(from, -kMaxNs) - 1, measure);
    show(shownAfter(history, machine, done), 0);
    int64_t nextSample = INT64_MIN;
    while (advance(machine, done)) {
        const int64_t change = measure(shownAfter(history, machine, done).since);
        if (change > to)
            break;
        if (resolution > 0) {
            const Progress later =
                change < nextSample ? progressBy(history, machine, nextSample, measure) : done;
            done = {std::max(done.transitions, later.transitions), std::max(done.resets, later.resets)};
            nextSample = std::max(nextSample, change) + std::min(resolution, kMaxNs);
        }
        show(shownAfter(history, machine, done), change);
    }
    return bars;
}

StackChange changeOf(const History& history, Index transition) {
    StackChange change;
    const Transition& made = history.transition(transition);
    // A layer is newer than those under it, so stepping down from the newer side finds the shared part.
    const auto age = [](Index layer) { return layer == kNone ? -1 : int64_t{layer}; };
    for (Index before = made.before, after = made.after; before != after;) {
        Index& newer = age(before) > age(after) ? before : after;
        const Index visit = history.layer(newer).visit;
        if (&newer == &before && history.visit(visit).left == transition)
            change.left.push_back(visit);
        else if (&newer == &after && history.visit(visit).entered == transition)
            change.entered.push_back(visit);
        newer = history.layer(newer).below;
    }
    std::ranges::reverse(change.entered);
    return change;
}

EdgeKey refillEdge(const History& history, const Transition& emptying, const Transition& refill) {
    const bool replaces = history.layer(emptying.before).below == kNone ||
                          history.machineOfInstance(refill.instance).shape == Shape::Nested;
    return {stateOf(history, emptying.before), stateOf(history, refill.after),
            replaces ? TransitionKind::Replace : TransitionKind::SwitchBase,
            emptying.forced || refill.forced};
}

EdgeKey edgeOf(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    if (history.machineOfInstance(made.instance).shape == Shape::Set)
        return edgesOf(history, transition).front();
    if (made.refills)
        return refillEdge(history, history.transition(previousOf(history, transition)), made);
    if (made.emptiesBriefly) {
        const SharedVector<Index>& own = history.instance(made.instance).transitions;
        const Index refill = own[own.countWhile([&](Index t) { return t <= transition; })];
        return refillEdge(history, made, history.transition(refill));
    }
    return {stateOf(history, made.before), stateOf(history, made.after), made.kind, made.forced};
}

std::vector<EdgeKey> edgesOf(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    if (history.machineOfInstance(made.instance).shape != Shape::Set)
        return {edgeOf(history, transition)};
    const StackChange change = changeOf(history, transition);
    std::vector<EdgeKey> edges;
    edges.reserve(change.left.size() + change.entered.size());
    for (const Index visit : change.left)
        edges.push_back({history.visit(visit).state, kNone, TransitionKind::Close, made.forced});
    for (const Index visit : change.entered)
        edges.push_back({kNone, history.visit(visit).state, TransitionKind::Open, made.forced});
    return edges;
}

std::vector<Entry> entriesOf(const History& history, Index transition) {
    std::vector<Entry> entries;
    for (const Index visit : changeOf(history, transition).entered)
        entries.push_back({entries.empty() ? edgeOf(history, transition).from : entries.back().to,
                           history.visit(visit).state});
    return entries;
}

Index lastTransitionBefore(const Instance& instance, Index position) {
    const Index count = instance.transitions.countWhile([&](Index t) { return t < position; });
    return count == 0 ? kNone : instance.transitions[count - 1];
}

Index previousOf(const History& history, Index transition) {
    return lastTransitionBefore(history.instance(history.transition(transition).instance), transition);
}

} // namespace inspector
