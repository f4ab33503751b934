// The File menu: open, save, export, the flow file and comparing.
#pragma once

#include "gui/menus/window_menu.h"

namespace inspector {

class GraphView;

class FileMenu : public WindowMenu {
public:
    FileMenu(QWidget* window, Workspace& workspace, ViewModel& model, const GraphView& graph);

    QAction* open = nullptr;
    QAction* openSample = nullptr;
    QAction* exportAs = nullptr;

private:
    void addOpening();
    void addWriting();
    void addChecking();
    void fillRecent(QMenu* menu);
    void fillCompare(QMenu* menu);
    void showSample();
    void askToSave();
    void askToLearnFlow();
    void enableActions();

    const GraphView& m_graph;
    QList<QAction*> m_needHistory;
    QAction* m_reopen = nullptr;
    QAction* m_updateFlow = nullptr;
    QAction* m_unloadFlow = nullptr;
};

} // namespace inspector
