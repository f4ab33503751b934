#include "debugger/cursor.h"

#include "history/queries.h"

namespace inspector {

void Cursor::setHistory(HistoryPtr history) {
    m_history = history ? std::move(history) : std::make_shared<History>();
    m_moment.reset();
    m_instances.clear();
}

void Cursor::extendHistory(HistoryPtr snapshot) {
    m_history = std::move(snapshot);
    if (isFollowing())
        dropClosedInstances();
}

void Cursor::followNewest() {
    m_moment.reset();
    dropClosedInstances();
}

void Cursor::goTo(When when) {
    when.position = std::min(when.position, m_history->transitions().size());
    m_moment = when;
}

void Cursor::goToTime(int64_t timeNs) {
    goTo(momentAt(*m_history, std::max(timeNs, m_history->startNs)));
}

void Cursor::goToFrame(int64_t frame) {
    const History& history = *m_history;
    When when;
    when.frame = frame;
    when.position = history.transitions().countWhile([=](const Transition& t) { return t.frame <= frame; });
    when.timeNs = when.position > 0 ? history.transition(when.position - 1).timeNs : history.startNs;
    const auto passAll = [&](const auto& table) {
        if (const Index count = table.countWhile([=](const auto& item) { return item.at.frame <= frame; }))
            when.timeNs = std::max(when.timeNs, table[count - 1].at.timeNs);
    };
    passAll(history.dispatches());
    passAll(history.requests());
    goTo(when);
}

void Cursor::goToTransition(Index transition) {
    if (transition >= m_history->transitions().size())
        return;
    select(m_history->transition(transition).instance, true);
    goTo(whenOf(*m_history, transition));
}

void Cursor::goToFinding(const Finding& finding) {
    if (findMachine(*m_history, finding.machine) != kNone)
        m_machine = finding.machine;
    select(finding.instance, true);
    goTo(finding.at);
}

std::vector<Index> Cursor::walk(Scope scope, size_t count, bool backwards) const {
    std::vector<Index> found;
    const Index shown = machine();
    const Index own = scope == Scope::Instance ? instanceOf(shown) : kNone;
    if (scope == Scope::Instance && own == kNone)
        return found;
    // An instance lists its transitions. Otherwise each of the history's is looked at.
    const SharedVector<Index>* list = own == kNone ? nullptr : &m_history->instance(own).transitions;
    const Index position = when().position;
    const Index passed = list ? list->countWhile([=](Index t) { return t < position; }) : position;
    const Index available =
        backwards ? passed : (list ? list->size() : m_history->transitions().size()) - passed;
    for (Index i = 0; i < available && found.size() < count; ++i) {
        const Index place = backwards ? passed - 1 - i : passed + i;
        const Index transition = list ? (*list)[place] : place;
        if (scope != Scope::Machine || machineOf(*m_history, transition) == shown)
            found.push_back(transition);
    }
    return found;
}

Cursor::Scope Cursor::selectedScope() const {
    if (selectedInstance() != kNone)
        return Scope::Instance;
    return m_machine ? Scope::Machine : Scope::All;
}

void Cursor::clearSelection() {
    m_machine.reset();
    m_instances.clear();
}

Index Cursor::machine() const {
    const Index selected = m_machine ? findMachine(*m_history, *m_machine) : kNone;
    return selected != kNone ? selected : mainMachine(*m_history);
}

Index Cursor::instanceOf(Index machine) const {
    const Index selected = selectedInstanceOf(machine);
    return selected != kNone ? selected : mainInstance(*m_history, machine);
}

Index Cursor::openInstanceOf(Index machine) const {
    if (m_moment && machine != kNone && selectedInstanceOf(machine) == kNone) {
        for (const Index instance : m_history->machine(machine).instances) {
            if (isOpenAt(*m_history, instance, *m_moment))
                return instance;
        }
    }
    return instanceOf(machine);
}

void Cursor::select(Index instance, bool temporary) {
    if (instance >= m_history->instances().size())
        return;
    m_machine = m_history->machineOfInstance(instance).name;
    Selected& selected = m_instances[m_history->instance(instance).machine];
    if (selected.instance != instance || !temporary)
        selected = {.instance = instance, .temporary = temporary};
}

Index Cursor::selectedInstanceOf(Index machine) const {
    const auto found = m_instances.find(machine);
    return found == m_instances.end() ? kNone : found->second.instance;
}

void Cursor::dropClosedInstances() {
    std::erase_if(m_instances, [this](const auto& entry) {
        return entry.second.temporary && !m_history->instance(entry.second.instance).open;
    });
}

} // namespace inspector
