// The commands that write, edit and remove the user's note at the cursor.
#pragma once

#include <QObject>

class QAction;
class QMenu;

namespace inspector {

class ViewModel;
class Workspace;

class NoteCommands : public QObject {
public:
    /// Adds them to a menu of the menu bar, which then owns this.
    NoteCommands(QMenu* menu, QWidget* window, Workspace& workspace, ViewModel& model);

    /// Those that apply, for a context menu.
    void addTo(QMenu* popup) const;
    void askForNote();

private:
    void removeNote();
    void enableActions();

    QWidget* m_window;
    Workspace& m_workspace;
    ViewModel& m_model;
    QAction* m_write = nullptr;
    QAction* m_remove = nullptr;
};

} // namespace inspector
