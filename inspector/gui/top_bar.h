// The bar under the menus: which run is shown, run control, and the status in words.
#pragma once

#include <QFrame>

class QLabel;
class QMenu;
class QToolButton;

namespace inspector {

class DebugMenu;
class FileMenu;
class GameMenu;
class ViewModel;
class Workspace;

class TopBar : public QFrame {
public:
    TopBar(Workspace& workspace, ViewModel& model, FileMenu& file, GameMenu& game, DebugMenu& debug);

    QSize minimumSizeHint() const override { return {0, QFrame::minimumSizeHint().height()}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void dropWhatDoesNotFit();
    void listDropped(QMenu* menu);
    void drawIcons();
    void refresh();

    Workspace& m_workspace;
    ViewModel& m_model;
    GameMenu& m_game;
    DebugMenu& m_debug;
    QToolButton* m_switcher;
    /// Pause while the game runs, and Continue while it is stopped.
    QToolButton* m_run;
    QToolButton* m_startIn;
    QToolButton* m_more;
    QToolButton* m_backToLive;
    QLabel* m_status;
    /// On a narrow screen they give way, the last first, and are listed under m_more.
    QList<QToolButton*> m_optional;
};

} // namespace inspector
