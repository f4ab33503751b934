// What the menus of the menu bar share.
#pragma once

#include "gui/panels/view_model.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"

#include <QMenu>

namespace inspector {

class WindowMenu : public QMenu {
protected:
    WindowMenu(const QString& title, QWidget* window, Workspace& workspace, ViewModel& model)
        : QMenu(title, window), m_window(window), m_workspace(workspace), m_model(model) {}

    /// Enables the actions in the two lists, as far as the current session allows.
    void enableListedActions() {
        const Session* session = m_workspace.current();
        for (QAction* action : m_needSession)
            action->setEnabled(session != nullptr);
        for (QAction* action : m_needLive)
            action->setEnabled(session && session->isLive());
    }

    /// The short name of one of the selected machine's states.
    QString stateEntryText(const std::string& state) const {
        const Index node = m_model.graph().findNode(state);
        return menuText(node == kNone ? state : m_model.graph().nodes[node].shortName, 40);
    }

    QWidget* m_window;
    Workspace& m_workspace;
    ViewModel& m_model;
    QList<QAction*> m_needSession;
    QList<QAction*> m_needLive;
};

} // namespace inspector
