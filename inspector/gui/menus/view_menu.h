// The View menu.
#pragma once

#include "gui/menus/window_menu.h"

namespace inspector {

class PanelArea;

class ViewMenu : public WindowMenu {
public:
    ViewMenu(QWidget* window, Workspace& workspace, ViewModel& model, PanelArea& panels);

private:
    void addThemes();
    void addPanels();
    void addGraph();

    PanelArea& m_panels;
};

/// Dresses the application and the model in the theme that the settings name.
void applyChosenTheme(Workspace& workspace, ViewModel& model);

} // namespace inspector
