// Feeds the view model from whichever session is current.
#pragma once

#include "history/history.h"

#include <QObject>
#include <QPointer>

#include <map>

namespace inspector {

class Session;
class ViewModel;
class Workspace;

class Presenter : public QObject {
public:
    Presenter(Workspace& workspace, ViewModel& model);

private:
    void switchSession();
    void showStop();
    void showFlow();
    void showComparison();
    void describeComparison();

    Workspace& m_workspace;
    ViewModel& m_model;
    QPointer<Session> m_session;
    /// Ends the connections to the session, when another becomes current.
    std::unique_ptr<QObject> m_connections;
    /// Where the user left the sessions in which they were looking at history.
    std::map<const QObject*, When> m_cursors;
};

} // namespace inspector
