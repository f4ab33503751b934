#include "core/stack_keeper.h"

#include "core/queries.h"

#include <utility>

namespace inspector {

size_t StackKeeper::EdgeHash::operator()(const EdgeId& id) const {
    const uint64_t states = uint64_t{id.key.from} << 32 | id.key.to;
    const uint64_t rest = uint64_t{id.machine} << 4 | static_cast<unsigned>(id.key.kind) << 1 | id.key.forced;
    return states * 0x9E3779B97F4A7C15U + rest;
}

bool StackKeeper::apply(Transition transition, Index kept, const std::vector<Entry>& entries) {
    std::vector<Index>& layers = m_working[transition.instance].layers;
    const size_t depthBefore = layers.size();
    if (kept > depthBefore || kept + entries.size() > format::kMaxDepth)
        return false;

    // A visit that the new stack keeps is struck from the loose ones, so that those left over have ended.
    m_loose.clear();
    for (size_t depth = kept; depth < depthBefore; ++depth)
        m_loose.push_back(m_history.layers[layers[depth]].visit);
    const size_t looseCount = m_loose.size();
    for (const Entry& entry : entries) {
        if (entry.from != kNone && (entry.from - kept >= looseCount || m_loose[entry.from - kept] == kNone))
            return false;
        m_loose.push_back(entry.from == kNone ? kNone : std::exchange(m_loose[entry.from - kept], kNone));
    }

    const Index index = m_history.transitions.size();
    for (size_t i = 0; i < looseCount; ++i) {
        if (m_loose[i] != kNone)
            endVisit(m_loose[i], index, transition.timeNs);
    }
    transition.before = layers.empty() ? kNone : layers.back();
    layers.resize(kept);
    for (size_t i = 0; i < entries.size(); ++i) {
        const Index moved = m_loose[looseCount + i];
        const Index visit = moved == kNone ? beginVisit(entries[i].state, index) : moved;
        layers.push_back(m_history.layers.append({visit, layers.empty() ? kNone : layers.back()}));
    }
    transition.after = layers.empty() ? kNone : layers.back();

    m_history.transitions.append(transition);
    Instance& instance = m_history.instances.edit(transition.instance);
    instance.transitions.append(index);
    instance.top = transition.after;
    return true;
}

void StackKeeper::tally(Index index) {
    const Transition transition = m_history.transitions[index];
    Working& working = m_working[transition.instance];
    const Index machineIndex = m_history.instances[transition.instance].machine;
    Machine& machine = m_history.machines.edit(machineIndex);
    ++machine.transitions;

    EdgeKey key{stateOf(m_history, transition.before), stateOf(m_history, transition.after), transition.kind,
                transition.forced};
    const Index emptiedBy = std::exchange(working.emptiedBy, kNone);
    if (emptiedBy != kNone && transition.after != kNone && transition.frame != kUnknown &&
        m_history.transitions[emptiedBy].frame == transition.frame) {
        m_history.transitions.edit(emptiedBy).emptiesBriefly = true;
        m_history.transitions.edit(index).refills = true;
        EdgeTally& toEmpty = machine.edges.edit(working.emptyEdge);
        --toEmpty.count;
        if (toEmpty.last == emptiedBy)
            toEmpty.last = working.emptyEdgeWasLast;
        if (toEmpty.first == emptiedBy)
            toEmpty.first = toEmpty.last;
        key = refillEdge(m_history, m_history.transitions[emptiedBy], transition);
    }

    const auto [found, isNew] = m_edges.try_emplace({machineIndex, key}, machine.edges.size());
    if (isNew)
        machine.edges.append({key});
    EdgeTally& edge = machine.edges.edit(found->second);
    if (transition.after == kNone && transition.before != kNone) {
        working.emptiedBy = index;
        working.emptyEdge = found->second;
        working.emptyEdgeWasLast = edge.last;
    }
    if (edge.count++ == 0)
        edge.first = index;
    edge.last = index;
}

void StackKeeper::open(Index instance, When at, const std::vector<Restored>& stack) {
    m_working.resize(m_history.instances.size());
    Working& working = m_working[instance] = {};
    Index top = kNone;
    for (const Restored& layer : stack) {
        const Index boundary = m_history.boundaries.append({{at.position, layer.enteredNs}, kUnknown});
        top = m_history.layers.append({beginVisit(layer.state, Visit::kBoundary | boundary), top});
        working.layers.push_back(top);
    }
    Instance& opened = m_history.instances.edit(instance);
    opened.open = true;
    opened.top = top;
    opened.resets.append({at, top, true});
}

void StackKeeper::close(Index instance, When at, bool lost) {
    const Index boundary = m_history.boundaries.append(at);
    for (const Index layer : m_working[instance].layers)
        endVisit(m_history.layers[layer].visit, Visit::kBoundary | boundary, at.timeNs);
    m_working[instance] = {};
    Instance& closed = m_history.instances.edit(instance);
    closed.open = false;
    closed.resets.append({at, closed.top, false, lost});
}

Index StackKeeper::beginVisit(Index state, Index entered) {
    State& visited = m_history.states.edit(state);
    const Index visit = m_history.visits.append({state, ++visited.visits, entered, kNone});
    if (visited.firstVisit == kNone)
        visited.firstVisit = visit;
    if ((entered & Visit::kBoundary) == 0) {
        m_enteredInFrame.resize(m_history.states.size());
        if (!m_enteredInFrame[state])
            m_statesInFrame.push_back(state);
        m_enteredInFrame[state] = true;
    }
    return visit;
}

void StackKeeper::endVisit(Index visit, Index left, int64_t timeNs) {
    const int64_t stayNs = timeNs - beginOf(m_history, visit).timeNs;
    Visit& ended = m_history.visits.edit(visit);
    ended.left = left;
    State& state = m_history.states.edit(ended.state);
    addNs(state.totalNs, stayNs);
    state.longestNs = std::max(state.longestNs, stayNs);
}

void StackKeeper::endFrame(int64_t durationNs) {
    for (const Index state : m_statesInFrame) {
        m_enteredInFrame[state] = false;
        if (durationNs != kUnknown) {
            State::Cost& cost = m_history.states.edit(state).enteringFrames;
            addNs(cost.totalNs, durationNs);
            ++cost.count;
        }
    }
    m_statesInFrame.clear();
}

} // namespace inspector
