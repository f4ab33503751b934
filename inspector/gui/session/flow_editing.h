// Writes a game's flow file off the UI thread, and puts the result in force.
#pragma once

#include "analysis/flow/flow_edits.h"

#include <QString>

namespace inspector {

class Session;
class Workspace;

constexpr const char* kFlowFilters = "Flow files (*.json *.jsonc);;All files (*)";

/// Each tells how it went through the workspace. The file at `path` becomes the flow file of the session's
/// game.
void startLearning(Workspace& workspace, const Session& session, const QString& path,
                   const std::vector<HistoryPtr>& histories);
/// Adds to the file, or makes it.
void startIgnoring(Workspace& workspace, const Session& session, const QString& path,
                   const std::vector<Ignoring>& ignorings);
/// These two change the file that the game has.
void startUpdating(Workspace& workspace, const Session& session, const std::vector<HistoryPtr>& histories);
void stopIgnoring(Workspace& workspace, const Session& session, const Ignoring& ignoring);

} // namespace inspector
