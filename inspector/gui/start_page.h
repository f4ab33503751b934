// What the window shows when nothing is open: the games that it found, recent files, and ways to begin.
#pragma once

#include "sources/game/discovery.h"

#include <QScrollArea>

class QLabel;

namespace inspector {

class ListPanel;
class Workspace;

class StartPage : public QScrollArea {
public:
    /// Each action becomes a button.
    StartPage(Workspace& workspace, const QList<QAction*>& actions);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Workspace& m_workspace;
    ListPanel* m_gamesPanel;
    ListPanel* m_crashesPanel;
    ListPanel* m_recentPanel;
    QLabel* m_folder;
    std::vector<FoundGame> m_games;
    std::vector<FoundGame> m_crashes;
    QStringList m_recent;
};

} // namespace inspector
