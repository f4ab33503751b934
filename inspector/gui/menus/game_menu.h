// The Game menu: launch, attach, restart, force a recipe, and choose how a machine is read.
#pragma once

#include "gui/menus/window_menu.h"

namespace inspector {

struct RestartWay;

class GameMenu : public WindowMenu {
public:
    GameMenu(QWidget* window, Workspace& workspace, ViewModel& model);

    /// Lists the open runs, then the running games that are not among them.
    void fillSwitcher(QMenu* menu);
    /// Adds the ways to bring the game to a state of the selected machine.
    void addForcing(QMenu* menu, const std::string& state);

    QAction* launch = nullptr;
    QAction* restartHere = nullptr;
    /// The recipes in which the game can be restarted, and those that can be forced now.
    QMenu* startIn = nullptr;

private:
    void askToLaunch();
    /// An empty recipe starts the game as usual.
    void restartIn(const std::string& recipe, QString caveat = {});
    /// `finish` gets the launch, which the user has seen if it comes from a file, and returns the one to
    /// make.
    void relaunch(const std::string& recipe, const std::function<Launch(const Launch&)>& finish,
                  QString caveat);
    void replayTo(int64_t frame);
    void restartAtCursor();
    void restartBy(const RestartWay& way, const std::string& remark);
    void force(const std::string& recipe, bool selectedInstance);
    void fillRecipes(QMenu* menu, bool restart);
    void askForOtherRecipe(bool restart);
    void runRecipe(const std::string& recipe, bool restart, bool selectedInstance);
    void fillShapes(QMenu* menu);
    void switchBy(int direction);
    void enableActions();

    QAction* m_end = nullptr;
    QAction* m_stepBack = nullptr;
    QAction* m_candidates = nullptr;
    QList<QAction*> m_needProgram;
};

} // namespace inspector
