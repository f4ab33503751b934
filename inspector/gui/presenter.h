// Feeds the view model from whichever session is current.
#pragma once

#include <QObject>
#include <QPointer>

#include <memory>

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
};

} // namespace inspector
