// The File menu: open, save, export, the flow file and comparing.
#pragma once

#include <QMenu>

#include <memory>

namespace inspector {

class GraphView;
class ViewModel;
class Workspace;

class FileMenu : public QMenu {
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

    QWidget* m_window;
    Workspace& m_workspace;
    ViewModel& m_model;
    const GraphView& m_graph;
    QList<QAction*> m_needSession;
    QList<QAction*> m_needHistory;
    QAction* m_unloadFlow = nullptr;
};

} // namespace inspector
