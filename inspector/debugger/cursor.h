// Where someone is looking in a history: a moment, a machine and an instance.
#pragma once

#include "analysis/findings.h"

#include <map>

namespace inspector {

class Cursor {
public:
    /// The transitions that stepping goes through: all, those of machine(), or those of instance().
    enum class Scope : uint8_t { All, Machine, Instance };

    /// Never null.
    const HistoryPtr& history() const { return m_history; }
    /// Another run, or null for none. The cursor follows its newest moment. A selected machine stays selected
    /// once the run has one of that name.
    void setHistory(HistoryPtr history);
    /// A later snapshot of the same run.
    void extendHistory(HistoryPtr snapshot);

    // ---- The moment ----

    When when() const { return m_moment.value_or(m_history->now); }
    /// It is at the newest moment, and moves on with it.
    bool isFollowing() const { return !m_moment; }
    void followNewest();
    void goTo(When when);
    void goToTime(int64_t timeNs);
    /// To the frame's end: after its transitions, requests and dispatches.
    void goToFrame(int64_t frame);
    /// These two also select the instance, until the cursor follows again and the instance is closed.
    void goToTransition(Index transition);
    void goToFinding(const Finding& finding);

    /// Up to `count` transitions that have happened by the cursor, newest first.
    std::vector<Index> earlierTransitions(Scope scope, size_t count) const {
        return walk(scope, count, true);
    }
    /// Up to `count` that are still to come, oldest first.
    std::vector<Index> laterTransitions(Scope scope, size_t count) const { return walk(scope, count, false); }

    // ---- The selection ----

    /// By name, since the history may not have it yet.
    const std::optional<std::string>& selectedMachine() const { return m_machine; }
    /// kNone unless an instance of machine() was selected.
    Index selectedInstance() const { return selectedInstanceOf(machine()); }
    /// As narrow as what was selected.
    Scope selectedScope() const;
    void selectMachine(const std::string& name) { m_machine = name; }
    /// Also selects its machine.
    void selectInstance(Index instance) { select(instance, false); }
    void clearSelection();

    /// The selected machine, else the main one; kNone if the history has none.
    Index machine() const;
    Index instance() const { return instanceOf(machine()); }
    /// The instance that stands for a machine: the one last selected, else its main one. It does not change
    /// as the cursor moves, so a timeline's lane stays the same under the mouse.
    Index instanceOf(Index machine) const;
    /// The same for a view of one moment: without a selection, the oldest that was open at the cursor.
    Index openInstanceOf(Index machine) const;

private:
    struct Selected {
        Index instance = kNone;
        /// Selected only by going to one of its transitions or findings.
        bool temporary = false;
    };

    void select(Index instance, bool temporary);
    Index selectedInstanceOf(Index machine) const;
    void dropClosedInstances();
    std::vector<Index> walk(Scope scope, size_t count, bool backwards) const;

    HistoryPtr m_history = std::make_shared<History>();
    std::optional<When> m_moment;
    std::optional<std::string> m_machine;
    /// By machine.
    std::map<Index, Selected> m_instances;
};

} // namespace inspector
