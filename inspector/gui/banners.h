// Shows notices: banners above the panels, and the progress of long work in the status bar.
#pragma once

#include "gui/session/notices.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QTimer;

namespace inspector {

class Workspace;

/// The newest few notices of the workspace and its current session. Closing one uncovers the next.
class Banners : public QWidget {
public:
    explicit Banners(Workspace& workspace);

private:
    class Banner;
    void refresh();

    Workspace& m_workspace;
    std::vector<Banner*> m_banners;
};

/// Appears only for work that lasts.
class ProgressStrip : public QWidget {
public:
    explicit ProgressStrip(Workspace& workspace);

private:
    void refresh();

    Workspace& m_workspace;
    QLabel* m_text;
    QProgressBar* m_bar;
    QTimer* m_delay;
    std::function<void()> m_cancel;
};

} // namespace inspector
