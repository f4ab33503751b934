// The panels of an open run, arranged as the user left them.
#pragma once

#include <QWidget>

class QSplitter;
class QStackedWidget;

namespace inspector {

class BreakpointsPanel;
class DetailsView;
class FindingsPanel;
class GameProfile;
class GraphView;
class StackView;
class StatisticsView;
class TimelineView;
class TransitionList;
class ViewModel;
class Workspace;

class PanelArea : public QWidget {
    Q_OBJECT
public:
    /// What can be hidden. Transitions and Statistics share one place.
    enum class Part : uint8_t { Stack, Details, Timeline, Transitions, Statistics };

    /// The window must have its size by now.
    PanelArea(QWidget* window, Workspace& workspace, ViewModel& model);

    bool isShown(Part part) const;
    void setShown(Part part, bool shown);
    void resetArrangement();

    StackView* const stack;
    BreakpointsPanel* const breakpoints;
    GraphView* const graph;
    DetailsView* const details;
    FindingsPanel* const findings;
    TimelineView* const timeline;
    TransitionList* const transitions;
    StatisticsView* const statistics;

signals:
    /// A part was shown or hidden.
    void rearranged();

private:
    QWidget* holderOf(Part part) const;
    void restoreArrangement();
    void saveArrangement();
    void followProfile();

    Workspace& m_workspace;
    QSplitter* m_rows;
    QSplitter* m_columns;
    QStackedWidget* m_tables;
    /// Whose graph is shown. Profiles last as long as the workspace.
    GameProfile* m_profile = nullptr;
};

} // namespace inspector
