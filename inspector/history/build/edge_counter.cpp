#include "history/build/edge_counter.h"

#include "format/codec.h"
#include "history/queries.h"
#include "history/triggers.h"

namespace inspector {

void EdgeCounter::count(const Transition& transition, Index machineIndex, const Tops& tops) {
    const Index index = m_history.transitions().size() - 1;
    Machine& machine = m_history.tables().machines.edit(machineIndex);
    ++machine.transitions;
    if (machine.shape == Shape::Set) {
        for (const EdgeKey& key : edgesOf(m_history, index)) {
            const Index found = findOrAdd(machine, {machineIndex, key});
            add(machine.edges.edit(found), machineIndex, found);
        }
        return;
    }

    PerInstance& own = m_instances[transition.instance];
    const format::Edge<Index> taken = own.edges.edgeOf(tops.before, tops.after, transition.frame);
    EdgeId id{machineIndex, {taken.from, taken.to, transition.kind, transition.forced}};
    if (taken.refills) {
        takeBackEmptying(machine, own);
        m_history.tables().transitions.edit(index).refills = true;
        id.key = refillEdge(m_history, m_history.transition(own.emptiedBy), transition);
    }

    const Index found = findOrAdd(machine, id);
    EdgeTally& edge = machine.edges.edit(found);
    if (tops.after == kNone) {
        own.edges.noteEmptied(tops.before, transition.frame);
        own.emptiedBy = index;
        own.emptyEdge = found;
        own.emptyEdgeWasLast = edge.last;
    }
    add(edge, machineIndex, found);
    if (machine.shape != Shape::Stack || tops.entered == 0)
        return;
    if (tops.entered == 1 && tops.entersTop)
        ++edge.entering;
    else
        countEntries(machine, found, machineIndex);
}

void EdgeCounter::reset(Index instance) {
    m_instances.resize(m_history.instances().size());
    m_instances[instance] = {};
}

Index EdgeCounter::findOrAdd(Machine& machine, const EdgeId& id) {
    Index found = m_edges.find(id);
    if (found == kNone) {
        found = machine.edges.append({id.key});
        m_edges.add(id, found);
    }
    return found;
}

void EdgeCounter::takeBackEmptying(Machine& machine, const PerInstance& own) {
    m_history.tables().transitions.edit(own.emptiedBy).emptiesBriefly = true;
    EdgeTally& toEmpty = machine.edges.edit(own.emptyEdge);
    --toEmpty.count;
    if (toEmpty.last == own.emptiedBy)
        toEmpty.last = own.emptyEdgeWasLast;
    if (toEmpty.first == own.emptiedBy) {
        toEmpty.first = toEmpty.last;
        toEmpty.trigger = {};
    }
}

void EdgeCounter::add(EdgeTally& edge, Index machine, Index edgeIndex) {
    const Index index = m_history.transitions().size() - 1;
    if (edge.count++ == 0)
        edge.first = index;
    edge.last = index;
    for (; !m_gameSaysWhy && m_contextsSeen < m_history.contexts().size(); ++m_contextsSeen) {
        const Context& context = m_history.context(m_contextsSeen);
        m_gameSaysWhy = !context.reason.empty() || context.hasReturnedId;
    }
    if (m_gameSaysWhy || !m_history.inputs().empty())
        countTrigger(edge, machine, edgeIndex, index);
}

void EdgeCounter::countTrigger(EdgeTally& edge, Index machine, Index edgeIndex, Index transition) {
    Trigger trigger = triggerOf(m_history, transition);
    if (trigger.source == Trigger::Source::None || trigger.source < edge.trigger.source)
        return;
    const Index numbers[] = {machine, edgeIndex, static_cast<Index>(trigger.source)};
    m_key.assign(format::bytesOf(numbers, 3)).append(trigger.text);
    trigger.count = ++m_triggers[m_key];
    if (trigger.source > edge.trigger.source || trigger.count > edge.trigger.count)
        edge.trigger = std::move(trigger);
}

void EdgeCounter::countEntries(Machine& machine, Index edgeIndex, Index machineIndex) {
    for (const Entry& entry : entriesOf(m_history, m_history.transitions().size() - 1)) {
        const Index numbers[] = {machineIndex, edgeIndex, entry.from, entry.to};
        m_key.assign(format::bytesOf(numbers, 4));
        const auto [found, isNew] = m_entries.try_emplace(m_key, machine.entries.size());
        if (isNew)
            machine.entries.append({entry, edgeIndex});
        ++machine.entries.edit(found->second).count;
    }
}

} // namespace inspector
