// Questions about a history. Each takes logarithmic time in its length, unless it says otherwise.
#pragma once

#include "history/history.h"

#include <optional>
#include <string_view>

namespace inspector {

// ---- Machines ----

/// kNone if there is none.
Index findMachine(const History& history, std::string_view name);
/// The same. Linear in the machine's states.
Index findState(const History& history, Index machine, std::string_view name);
/// The machine to show first: the first one opened that has a single instance and any transitions, else
/// the first with transitions, else the first. kNone if there is no machine.
Index mainMachine(const History& history);
/// The oldest open instance, else the last closed; kNone if the machine has none. Linear in its instances.
Index mainInstance(const History& history, Index machine);
inline Index machineOf(const History& history, Index transition) {
    return history.instance(history.transition(transition).instance).machine;
}

/// The game calls them the same. Only a nested machine has different states for which that holds.
inline bool areNamesakes(const History& history, Index first, Index second) {
    return first == second || (first != kNone && second != kNone &&
                               history.state(first).ownName == history.state(second).ownName);
}

/// Its own, else its machine's.
const Home& homeOf(const History& history, Index instance);
/// Whether a Home::state means this state of the home's machine: by its name, or a nested one's own name.
bool isHomeState(std::string_view homeState, std::string_view stateName, Shape shape);

// ---- Moments ----

inline bool happenedBy(const When& event, Moment moment) {
    return event.position <= moment.position && event.timeNs <= moment.timeNs;
}
/// The moment just after a transition.
When whenOf(const History& history, Index transition);
/// The moment at a time, after every transition of that time. Its frame is the last one known by then.
When momentAt(const History& history, int64_t timeNs);
/// The time that the source gave for a transition, if any.
std::optional<int64_t> reportedTime(const History& history, Index transition);

// ---- Stacks ----

/// The top Layer of an instance's stack; kNone if it is empty. A closed instance keeps its last stack.
Index topAt(const History& history, Index instance, Moment moment);
bool isOpenAt(const History& history, Index instance, Moment moment);
/// The state of a Layer's visit; kNone for kNone.
inline Index stateOf(const History& history, Index layer) {
    return layer == kNone ? kNone : history.visit(history.layer(layer).visit).state;
}
/// The stack under and including a Layer, bottom first.
std::vector<Index> visitsOf(const History& history, Index top);
/// As the game reports it: by own names.
std::vector<std::string> namesOf(const History& history, Index top);

When beginOf(const History& history, Index visit);
/// Nothing while the visit lasts.
std::optional<When> endOf(const History& history, Index visit);

struct Occupancy {
    /// How many open instances have the state on top, and how many anywhere on their stack. Each member of a
    /// set counts as on top.
    Index topmost = 0;
    Index present = 0;
};
/// By State::number. Linear in the machine's instances.
std::vector<Occupancy> occupancyAt(const History& history, Index machine, Moment moment);

/// A visit, for as long as it stayed at one depth.
struct Bar {
    Index visit = kNone;
    /// 0 is the bottom.
    Index depth = 0;
    int64_t beginNs = 0;
    /// The history's last time, for a visit that still lasts.
    int64_t endNs = 0;
};
/// The bars of an instance that touch a range of time, in the order that they begin; they may reach past
/// the range. Where transitions come closer than `resolutionNs`, the stack is sampled at that interval, so
/// the work is bounded by the range over the resolution. With 0, every bar is there.
std::vector<Bar> barsBetween(const History& history, Index instance, int64_t fromNs, int64_t toNs,
                             int64_t resolutionNs);

// ---- Transitions ----

/// What a transition did to the stack: the visits that it ended, top first, and began, bottom first.
struct StackChange {
    std::vector<Index> left;
    std::vector<Index> entered;
};
StackChange changeOf(const History& history, Index transition);

/// The graph's edge that a transition belongs to. One that `emptiesBriefly` shares that of the refill.
EdgeKey edgeOf(const History& history, Index transition);
/// That edge alone; but in a set, one for each member that was closed or opened. edgeOf() gives the first.
std::vector<EdgeKey> edgesOf(const History& history, Index transition);
/// For a transition of a stack, bottom first.
std::vector<Entry> entriesOf(const History& history, Index transition);
/// The one edge that stands for emptying a stack and refilling it within the frame.
EdgeKey refillEdge(const History& history, const Transition& emptying, const Transition& refill);
/// The instance's last transition before a position or another transition, or kNone.
Index lastTransitionBefore(const Instance& instance, Index position);
Index previousOf(const History& history, Index transition);

} // namespace inspector
