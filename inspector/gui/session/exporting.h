// Exports and saves off the UI thread, with progress and cancel.
#pragma once

#include "export/export.h"

#include <functional>

namespace inspector {

class Session;
class Workspace;

struct ExportRequest {
    const ExportFormat* format = nullptr;
    std::vector<HistoryPtr> histories;
    ExportOptions options;
    /// Empty: the clipboard.
    QString path;
};

/// For a file: the game's name with nothing that a path would mind, and no extension.
QString fileStemOf(const History& history);

/// These tell how it went through the workspace, and are cancelled if that is destroyed.
void startExport(Workspace& workspace, const ExportRequest& request);
/// `saved` is called if the file was written.
void startSaving(Workspace& workspace, const Session& session, const QString& path,
                 const std::function<void()>& saved = {});
void startSavingRange(Workspace& workspace, const Session& session, const QString& path, int64_t fromNs,
                      int64_t toNs);

} // namespace inspector
