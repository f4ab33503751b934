// The View and Help menus.
#pragma once

#include <QMenu>

namespace inspector {

class PanelArea;
class ViewModel;
class Workspace;

class ViewMenu : public QMenu {
public:
    ViewMenu(QWidget* window, Workspace& workspace, ViewModel& model, PanelArea& panels);

    QAction* transitions = nullptr;
    QAction* statistics = nullptr;

private:
    void addThemes();
    void addPanels();
    void addGraph();

    Workspace& m_workspace;
    ViewModel& m_model;
    PanelArea& m_panels;
    QList<QAction*> m_needSession;
};

/// Its list of keys is read from the window's actions.
QMenu* newHelpMenu(QWidget* window);
/// Dresses the application and the model in the theme that the settings name.
void applyChosenTheme(Workspace& workspace, ViewModel& model);

} // namespace inspector
