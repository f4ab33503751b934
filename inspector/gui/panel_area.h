// The panels of an open run: the graph, and the others as docks around it, arranged as the user left them.
#pragma once

#include <QMainWindow>

#include <functional>
#include <map>
#include <vector>

namespace inspector {

class BreakpointsPanel;
class DetailsView;
class FindingsPanel;
class GameProfile;
class GraphView;
class InstanceView;
class PanelDock;
class StackView;
class StatisticsView;
class TimelineView;
class TransitionList;
class ValueView;
class ViewModel;
class Workspace;

class PanelArea : public QMainWindow {
    Q_OBJECT
public:
    /// Where a panel is until the user moves it. The Tables are tabs of one place.
    enum class Place : uint8_t { Left, Right, Below, Tables };
    struct Entry {
        PanelDock* dock;
        Place place;
        /// Shows and hides it.
        QKeySequence key;
    };

    PanelArea(QWidget* window, Workspace& workspace, ViewModel& model);
    ~PanelArea() override;

    const std::vector<Entry>& entries() const { return m_entries; }
    /// Of the dock that holds `panel`. One that is behind another tab is not shown.
    bool isShown(const QWidget* panel) const;
    void setShown(const QWidget* panel, bool shown);
    /// Shows it, and lets it have the keyboard if it floats.
    void activate(const QWidget* panel);
    void resetArrangement();

    StackView* const stack;
    BreakpointsPanel* const breakpoints;
    GraphView* const graph;
    DetailsView* const details;
    ValueView* const value;
    FindingsPanel* const findings;
    TimelineView* const timeline;
    TransitionList* const transitions;
    StatisticsView* const statistics;
    InstanceView* const instances;

signals:
    /// A panel was shown, hidden, moved or resized.
    void rearranged();

protected:
    bool event(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Sizes;

    /// `name` is its key in the stored arrangement, and never changes.
    void add(QWidget* panel, const char* name, const char* title, Place place, const QKeySequence& key = {});
    void connectPanels(ViewModel& model);
    PanelDock* dockOf(const QWidget* panel) const;
    void fitLists();
    /// A dock above or below it in its column that is no list, or null.
    PanelDock* neighbourOf(PanelDock* dock) const;
    Sizes usualSizes() const;
    void placeDocks();
    void resizeTo(const Sizes& sizes);
    void restoreArrangement();
    void restoreSplitters();
    void saveArrangement();
    void followProfile();
    void showCrash(ViewModel& model);

    Workspace& m_workspace;
    std::vector<Entry> m_entries;
    /// These are as high as their rows, until the user gives them another height.
    std::vector<PanelDock*> m_lists;
    /// Of the lists, while a separator is dragged.
    std::map<PanelDock*, int> m_heightsAtPress;
    std::function<void()> m_saveSoon;
    /// The arrangement is restored when the panels are first shown, since only then is their room known.
    bool m_restored = false;
    /// Floating docks that are hidden while no run is shown.
    std::vector<PanelDock*> m_putAway;
    /// Whose graph is shown. Profiles last as long as the workspace.
    GameProfile* m_profile = nullptr;
};

} // namespace inspector
