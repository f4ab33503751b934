// What the rules have found in the current run. A click goes there, and another to the next repeat.
#pragma once

#include "base/shared_vector.h"
#include "gui/widgets/list_panel.h"

class QMenu;
class QToolButton;

namespace inspector {

class ViewModel;
class Workspace;
struct Ignoring;

class FindingsPanel : public ListPanel {
    Q_OBJECT
public:
    FindingsPanel(Workspace& workspace, ViewModel& model);

    /// To the finding after or before the selected one, round at the ends.
    void goToNeighbour(int direction);

signals:
    void sourceRequested(const QString& file, int line);

private:
    void refresh();
    void refreshFlow();
    void selectCauseOfStop();
    void choose(int row);
    void goToOccurrence(int row, Index occurrence);
    void showMenu(int row, const QPoint& globalPosition);
    void ignore(const std::vector<Ignoring>& ignorings);
    void fillIgnored(QMenu* menu);

    Workspace& m_workspace;
    ViewModel& m_model;
    QLabel* m_flow;
    QToolButton* m_ignored = nullptr;
    QIcon m_warning;
    QIcon m_error;
    /// The finding and the repeat that were last gone to.
    int m_row = -1;
    Index m_occurrence = 0;
};

} // namespace inspector
