// The inspector's window: it puts the parts together, and leaves the work to them.
#pragma once

#include "gui/presenter.h"

#include <QMainWindow>

namespace inspector {

class DebugMenu;
class FileMenu;
class GameMenu;
class PanelArea;
class ViewMenu;

/// It never raises or activates itself, since many games pause when they lose the focus.
class MainWindow : public QMainWindow {
public:
    /// Both must outlive the window.
    MainWindow(Workspace& workspace, ViewModel& model);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildCentre();
    void buildStatusBar();
    void connectPanels();
    void connectEvidence();
    void restoreSize();

    Workspace& m_workspace;
    ViewModel& m_model;
    Presenter m_presenter;
    PanelArea* m_panels = nullptr;
    FileMenu* m_file = nullptr;
    GameMenu* m_game = nullptr;
    DebugMenu* m_debug = nullptr;
    ViewMenu* m_view = nullptr;
    /// The user has answered for all unsaved notes.
    bool m_notesAreSettled = false;
    bool m_closesAfterSaving = false;
};

} // namespace inspector
