// The File menu: open, save, export, the flow file and comparing.
#pragma once

#include "gui/menus/window_menu.h"

namespace inspector {

class GraphView;

class FileMenu : public WindowMenu {
public:
    FileMenu(QWidget* window, Workspace& workspace, ViewModel& model, const GraphView& graph);

    /// Asks what to do about each of these runs that has notes which no file holds. Then calls `proceed`,
    /// unless the user cancels or the saving fails.
    void settleNotes(QList<QPointer<Session>> sessions, const std::function<void()>& proceed);

    QAction* open = nullptr;
    QAction* openSample = nullptr;
    QAction* saveRange = nullptr;
    QAction* exportAs = nullptr;

private:
    void addOpening();
    void addWriting();
    void addChecking();
    void fillRecent(QMenu* menu);
    void fillCompare(QMenu* menu);
    void showSample();
    void askToSave(Session* session, const std::function<void()>& saved = {});
    void askToSaveRange();
    void closeRun();
    void askToLearnFlow();
    void enableActions();

    const GraphView& m_graph;
    QList<QAction*> m_needHistory;
    QAction* m_save = nullptr;
    QAction* m_reopen = nullptr;
    QAction* m_updateFlow = nullptr;
    QAction* m_unloadFlow = nullptr;
};

} // namespace inspector
