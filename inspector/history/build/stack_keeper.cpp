#include "history/build/stack_keeper.h"

namespace inspector {

StackKeeper::Applied StackKeeper::apply(Transition& transition, Index kept,
                                        const std::vector<NewLayer>& entries) {
    PerInstance& own = m_instances[transition.instance];
    std::vector<CachedLayer>& layers = own.layers;
    if (kept > layers.size() || kept + entries.size() > format::kMaxDepth)
        return Applied::No;
    const Index index = m_history.transitions().size();
    Index top = kept == 0 ? kNone : layers[kept - 1].layer;
    transition.before = layers.empty() ? kNone : layers.back().layer;
    transition.after =
        entries.empty() ? top : m_history.layers().size() + static_cast<Index>(entries.size()) - 1;

    const auto moved = static_cast<Index>(
        std::ranges::count_if(entries, [](const NewLayer& entry) { return entry.from != kNone; }));
    if (moved > 0 && !takeMovedVisits(layers, kept, entries))
        return Applied::No;
    m_tops.before = layers.empty() ? kNone : layers.back().state;
    m_tops.entered = entries.size() - moved;
    m_tops.entersTop = !entries.empty() && entries.back().from == kNone;
    const bool leaves = layers.size() > kept + moved;
    const Shape shape = m_history.machine(own.machine).shape;
    if (shape == Shape::Set) {
        transition.kind = m_tops.entered == 0 ? TransitionKind::Close
                          : leaves            ? TransitionKind::Replace
                                              : TransitionKind::Open;
    } else if (shape == Shape::Nested && leaves && !entries.empty()) {
        // A path has no base to switch and nothing to rearrange. But entering the outermost state anew keeps
        // its kind, without which text could not say so.
        const bool renewsBase = kept == 0 && entries[0].state == layers[0].state;
        if (transition.kind == TransitionKind::Rearrange || transition.kind == TransitionKind::SwitchBase)
            transition.kind = renewsBase ? TransitionKind::SwitchBase : TransitionKind::Replace;
    }

    // Not every frame's end is recorded.
    if (transition.frame != m_frame.frame) {
        if (!m_carriesStatesOver)
            dropFrame();
        m_frame = {.timeNs = transition.timeNs, .frame = transition.frame};
    }
    for (size_t depth = kept; depth < layers.size(); ++depth) {
        if (moved == 0 || m_moved[depth].visit == kNone)
            endVisit(layers[depth], index, transition.timeNs);
    }
    layers.resize(kept + entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        const NewLayer& entry = entries[i];
        CachedLayer& cached = layers[kept + i];
        if (entry.from == kNone)
            cached = {kNone, beginVisit(transition.instance, entry.state, index, entry.token), entry.state,
                      transition.timeNs};
        else
            cached = m_moved[entry.from];
        cached.layer = top = m_history.tables().layers.append({cached.visit, top});
    }
    m_tops.after = layers.empty() ? kNone : layers.back().state;

    Instance& instance = m_history.tables().instances.edit(transition.instance);
    instance.top = top;
    if (shape == Shape::Set && !leaves && m_tops.entered == 0)
        return Applied::OnlyReordered;
    instance.transitions.append(index);
    m_history.tables().transitions.append(transition);
    return Applied::Yes;
}

bool StackKeeper::takeMovedVisits(const std::vector<CachedLayer>& layers, Index kept,
                                  const std::vector<NewLayer>& entries) {
    m_moved.assign(layers.size(), {kNone, kNone, kNone, 0});
    for (const NewLayer& entry : entries) {
        if (entry.from == kNone)
            continue;
        if (entry.from < kept || entry.from >= layers.size() || m_moved[entry.from].visit != kNone)
            return false;
        m_moved[entry.from] = layers[entry.from];
    }
    return true;
}

void StackKeeper::open(Index instance, When at, const std::vector<Restored>& stack) {
    m_instances.resize(m_history.instances().size());
    m_edges.reset(instance);
    PerInstance& own = m_instances[instance];
    own.machine = m_history.instance(instance).machine;
    Index top = kNone;
    for (const Restored& layer : stack) {
        const Index boundary =
            m_history.tables().boundaries.append({{at.position, layer.enteredNs}, kUnknown});
        const Index visit = beginVisit(instance, layer.state, Visit::kBoundary | boundary, layer.token);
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
    m_instances[instance] = {.visitCounts =
                                 lost ? std::move(m_instances[instance].visitCounts) : std::vector<Index>()};
    Instance& closed = m_history.tables().instances.edit(instance);
    closed.open = false;
    closed.resets.append({at, closed.top, false, lost});
}

Index& StackKeeper::visitCount(Index instance, Index state, Index number) {
    // A count for every state in every instance would take memory for their product.
    constexpr Index kFirstFew = 64;
    if (number < kFirstFew) {
        std::vector<Index>& counts = m_instances[instance].visitCounts;
        if (number >= counts.size())
            counts.resize(number + 1);
        return counts[number];
    }
    const uint64_t key = uint64_t{instance} << 32 | state;
    if (const Index place = m_laterPlaces.find(key); place != kNone)
        return m_laterCounts[place];
    m_laterPlaces.add(key, m_laterCounts.size());
    return m_laterCounts.emplace_back();
}

Index StackKeeper::beginVisit(Index instance, Index state, Index entered, uint64_t token) {
    State& visited = m_history.tables().states.edit(state);
    const Index visit = m_history.tables().visits.append(
        {state, ++visitCount(instance, state, visited.number), entered, kNone});
    if (token != 0)
        m_history.tables().tokens.append({.visit = visit, .token = token});
    ++visited.visits;
    visited.lastVisit = visit;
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

void StackKeeper::endFrame(const FrameEnd& end) {
    if (end.at.frame == m_frame.frame) {
        // Frame 0 also holds all that the game did before it had a state.
        const int64_t durationNs = end.at.frame == 0 ? end.at.timeNs - m_frame.timeNs : end.durationNs;
        for (const Index state : m_statesInFrame) {
            State::Cost& cost = m_history.tables().states.edit(state).enteringFrames;
            addNs(cost.totalNs, durationNs);
            ++cost.count;
        }
    }
    dropFrame();
}

void StackKeeper::dropFrame() {
    for (const Index state : m_statesInFrame)
        m_enteredInFrame[state] = false;
    m_statesInFrame.clear();
}

} // namespace inspector
