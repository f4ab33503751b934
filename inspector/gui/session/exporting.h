// Exports and saves off the UI thread, with progress and cancel.
#pragma once

#include "export/export.h"

namespace inspector {

class Source;
class Workspace;

struct ExportRequest {
    const ExportFormat* format = nullptr;
    std::vector<HistoryPtr> histories;
    ExportOptions options;
    /// Empty: the clipboard.
    QString path;
};

/// Both tell how it went through the workspace, and are cancelled if that is destroyed.
void startExport(Workspace& workspace, const ExportRequest& request);
void startSaving(Workspace& workspace, const Source& source, const QString& path);

} // namespace inspector
