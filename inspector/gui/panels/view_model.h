// What every panel follows: one history, one cursor into it, and what is selected.
#pragma once

#include "analysis/comparison.h"
#include "analysis/findings.h"

#include <QObject>

namespace inspector {

struct Theme;

/// An edge of the selected machine, by names, so that it outlives a restart of the game.
struct NamedEdge {
    /// No name stands for the empty stack.
    std::optional<std::string> from;
    std::optional<std::string> to;
    TransitionKind kind = TransitionKind::Push;
    bool forced = false;
    bool operator==(const NamedEdge&) const = default;
};
NamedEdge namedEdge(const Graph& graph, const GraphEdge& edge);
/// Nothing if the machine lacks one of the states.
std::optional<EdgeKey> keyOf(const History& history, Index machine, const NamedEdge& edge);

/// Lives on the UI thread. Every value is up to date before the first signal of a change is emitted.
class ViewModel : public QObject {
    Q_OBJECT
public:
    explicit ViewModel(QObject* parent = nullptr);
    ~ViewModel() override;

    // ---- What is shown ----

    /// Never null: without a source it is an empty history.
    const HistoryPtr& history() const;
    /// Another run, or null for none. The cursor follows its newest moment, findings and comparison are
    /// dropped, and a machine that the user chose stays selected once the run has one of that name.
    void setHistory(HistoryPtr history);
    /// A later snapshot of the same run.
    void extendHistory(HistoryPtr snapshot);

    /// Further runs, whose counts are added to the graph and the statistics.
    void setMergedHistories(std::vector<HistoryPtr> histories);
    /// history(), then the merged ones.
    std::vector<HistoryPtr> histories() const;

    /// May be null.
    const std::shared_ptr<const Flow>& flow() const;
    void setFlow(std::shared_ptr<const Flow> flow);

    /// They must come from history() or an earlier snapshot of it.
    const std::vector<Finding>& findings() const;
    void setFindings(std::vector<Finding> findings);

    /// The result of compareRuns() with history() as the second run; empty when nothing is compared.
    const std::vector<MachineComparison>& comparison() const;
    void setComparison(std::vector<MachineComparison> comparison);

    /// Of the selected machine, with flow and findings applied; the comparison's while there is one.
    const Graph& graph() const;

    const Theme& theme() const;
    void setTheme(const Theme& theme);

    // ---- The cursor ----

    When cursor() const;
    /// The cursor is at the newest moment, and moves on with it.
    bool isFollowing() const;
    /// The selected instance's last transition by the cursor, or kNone.
    Index cursorTransition() const;
    /// The top Layer of the selected instance's stack at the cursor, or kNone.
    Index cursorTop() const;

    void followNewest();
    /// The goTo and step functions all stop following, except a step forward from the last transition.
    void goTo(When when);
    void goToTime(int64_t timeNs);
    /// Also selects the transition's machine and instance.
    void goToTransition(Index transition);
    /// Also selects the finding's machine and instance.
    void goToFinding(const Finding& finding);
    /// Through the selected instance's transitions.
    void goToFirst();
    void stepBack();
    void stepForward();
    bool canStepBack() const;
    bool canStepForward() const;

    // ---- Selection ----

    /// Of every history and the comparison, in the order first seen.
    std::vector<std::string> machineNames() const;
    const std::string& machineName() const;
    /// Into history(); kNone if only another run has the selected machine.
    Index machine() const;
    Index instance() const;
    void selectMachine(const std::string& name);
    /// Also selects its machine.
    void selectInstance(Index instance);
    /// The instance that stands for a machine: the one last selected, else its main one.
    Index instanceOf(Index machine) const;

    /// At most one of the two is selected, and both belong to the selected machine.
    const std::optional<std::string>& selectedState() const;
    const std::optional<NamedEdge>& selectedEdge() const;
    void selectState(const std::string& name);
    void selectEdge(const NamedEdge& edge);
    void clearSelection();

signals:
    /// Every index has lost its meaning. The other signals follow.
    void historyReplaced();
    /// A snapshot brought more than a later time. A steady game does not emit it.
    void historyExtended();
    /// History::now has moved.
    void timeAdvanced();
    /// While following, also with each timeAdvanced().
    void cursorMoved();
    void cursorTransitionChanged();
    void followingChanged(bool following);
    /// The selected machine or instance.
    void machineChanged();
    /// The selected state or edge.
    void selectionChanged();
    /// At once for a transition; for the durations alone, once a second.
    void graphChanged();
    void findingsChanged();
    void flowChanged();
    void comparisonChanged();
    void themeChanged();

private:
    struct Private;
    class Change;
    std::unique_ptr<Private> d;
};

} // namespace inspector
