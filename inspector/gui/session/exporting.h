// Runs exports off the UI thread, with progress and cancel.
#pragma once

#include "export/export.h"
#include "gui/session/background_job.h"

#include <atomic>
#include <list>

namespace inspector {

class Workspace;

struct ExportRequest {
    const ExportFormat* format = nullptr;
    std::vector<HistoryPtr> histories;
    ExportOptions options;
    /// Empty: the clipboard.
    QString path;
};

/// Tells how each export went through the workspace. Destroying it cancels those under way.
class Exporting : public QObject {
public:
    explicit Exporting(Workspace& workspace) : m_workspace(workspace) {}
    ~Exporting() override;

    void start(const ExportRequest& request);

private:
    struct Progress {
        std::atomic<double> fraction = -1;
        std::atomic<bool> cancelled = false;
    };
    struct Outcome;
    struct Running {
        BackgroundJob job;
        std::shared_ptr<Progress> progress = std::make_shared<Progress>();
    };
    static Outcome write(const ExportRequest& request, Progress& progress);
    void tell(const ExportRequest& request, const Outcome& outcome);

    Workspace& m_workspace;
    std::list<Running> m_running;
};

} // namespace inspector
