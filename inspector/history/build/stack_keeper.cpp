#include "history/build/stack_keeper.h"

#include "history/queries.h"

namespace inspector {

bool StackKeeper::apply(Transition& transition, Index kept, const std::vector<Entry>& entries) {
    std::vector<CachedLayer>& layers = m_instances[transition.instance].layers;
    if (kept > layers.size() || kept + entries.size() > format::kMaxDepth)
        return false;
    const Index index = m_history.transitions().size();
    Index top = kept == 0 ? kNone : layers[kept - 1].layer;
    transition.before = layers.empty() ? kNone : layers.back().layer;
    transition.after =
        entries.empty() ? top : m_history.layers().size() + static_cast<Index>(entries.size()) - 1;
    m_topBefore = layers.empty() ? kNone : layers.back().state;

    const bool moves = std::ranges::any_of(entries, [](const Entry& entry) { return entry.from != kNone; });
    if (moves && !takeMovedVisits(layers, kept, entries))
        return false;
    for (size_t depth = kept; depth < layers.size(); ++depth) {
        if (!moves || m_moved[depth].visit == kNone)
            endVisit(layers[depth], index, transition.timeNs);
    }
    layers.resize(kept + entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        const Entry& entry = entries[i];
        CachedLayer& cached = layers[kept + i];
        if (entry.from == kNone)
            cached = {kNone, beginVisit(entry.state, index), entry.state, transition.timeNs};
        else
            cached = m_moved[entry.from];
        cached.layer = top = m_history.tables().layers.append({cached.visit, top});
    }

    Instance& instance = m_history.tables().instances.edit(transition.instance);
    instance.transitions.append(index);
    instance.top = top;
    m_history.tables().transitions.append(transition);
    return true;
}

bool StackKeeper::takeMovedVisits(const std::vector<CachedLayer>& layers, Index kept,
                                  const std::vector<Entry>& entries) {
    m_moved.assign(layers.size(), {kNone, kNone, kNone, 0});
    for (const Entry& entry : entries) {
        if (entry.from == kNone)
            continue;
        if (entry.from < kept || entry.from >= layers.size() || m_moved[entry.from].visit != kNone)
            return false;
        m_moved[entry.from] = layers[entry.from];
    }
    return true;
}

void StackKeeper::tally(const Transition& transition) {
    const Index index = m_history.transitions().size() - 1;
    PerInstance& own = m_instances[transition.instance];
    Machine& machine = m_history.tables().machines.edit(own.machine);
    ++machine.transitions;

    const Index top = own.layers.empty() ? kNone : own.layers.back().state;
    const format::Edge<Index> taken = own.edges.edgeOf(m_topBefore, top, transition.frame);
    EdgeKey key{taken.from, taken.to, transition.kind, transition.forced};
    if (taken.refills) {
        const Index emptiedBy = own.emptiedBy;
        m_history.tables().transitions.edit(emptiedBy).emptiesBriefly = true;
        m_history.tables().transitions.edit(index).refills = true;
        EdgeTally& toEmpty = machine.edges.edit(own.emptyEdge);
        --toEmpty.count;
        if (toEmpty.last == emptiedBy)
            toEmpty.last = own.emptyEdgeWasLast;
        if (toEmpty.first == emptiedBy)
            toEmpty.first = toEmpty.last;
        key = refillEdge(m_history, m_history.transition(emptiedBy), transition);
    }

    Index found = m_edges.find({own.machine, key});
    if (found == kNone) {
        found = machine.edges.append({key});
        m_edges.add({own.machine, key}, found);
    }
    EdgeTally& edge = machine.edges.edit(found);
    if (top == kNone) {
        own.edges.noteEmptied(m_topBefore, transition.frame);
        own.emptiedBy = index;
        own.emptyEdge = found;
        own.emptyEdgeWasLast = edge.last;
    }
    if (edge.count++ == 0)
        edge.first = index;
    edge.last = index;
}

void StackKeeper::open(Index instance, When at, const std::vector<Restored>& stack) {
    m_instances.resize(m_history.instances().size());
    PerInstance& own = m_instances[instance] = {m_history.instance(instance).machine};
    Index top = kNone;
    for (const Restored& layer : stack) {
        const Index boundary =
            m_history.tables().boundaries.append({{at.position, layer.enteredNs}, kUnknown});
        const Index visit = beginVisit(layer.state, Visit::kBoundary | boundary);
        top = m_history.tables().layers.append({visit, top});
        own.layers.push_back({top, visit, layer.state, layer.enteredNs});
    }
    Instance& opened = m_history.tables().instances.edit(instance);
    opened.open = true;
    opened.top = top;
    opened.resets.append({at, top, true});
}

void StackKeeper::close(Index instance, When at, bool lost) {
    const Index boundary = m_history.tables().boundaries.append(at);
    for (const CachedLayer& cached : m_instances[instance].layers)
        endVisit(cached, Visit::kBoundary | boundary, at.timeNs);
    m_instances[instance] = {};
    Instance& closed = m_history.tables().instances.edit(instance);
    closed.open = false;
    closed.resets.append({at, closed.top, false, lost});
}

Index StackKeeper::beginVisit(Index state, Index entered) {
    State& visited = m_history.tables().states.edit(state);
    const Index visit = m_history.tables().visits.append({state, ++visited.visits, entered, kNone});
    if (visited.firstVisit == kNone)
        visited.firstVisit = visit;
    if ((entered & Visit::kBoundary) == 0) {
        if (state >= m_enteredInFrame.size())
            m_enteredInFrame.resize(m_history.states().size());
        if (!m_enteredInFrame[state])
            m_statesInFrame.push_back(state);
        m_enteredInFrame[state] = true;
    }
    return visit;
}

void StackKeeper::endVisit(const CachedLayer& cached, Index left, int64_t timeNs) {
    const int64_t stayNs = timeNs - cached.enteredNs;
    m_history.tables().visits.edit(cached.visit).left = left;
    State& state = m_history.tables().states.edit(cached.state);
    addNs(state.totalNs, stayNs);
    state.longestNs = std::max(state.longestNs, stayNs);
}

void StackKeeper::endFrame(int64_t durationNs) {
    for (const Index state : m_statesInFrame) {
        m_enteredInFrame[state] = false;
        if (durationNs != kUnknown) {
            State::Cost& cost = m_history.tables().states.edit(state).enteringFrames;
            addNs(cost.totalNs, durationNs);
            ++cost.count;
        }
    }
    m_statesInFrame.clear();
}

} // namespace inspector
