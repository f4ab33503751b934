// Ways for tests to run games through the preloaded library, and to word what came of it.
#pragma once

#include "history/auto_run.h"
#include "support/watching.h"

namespace testing {

struct Watched : Finished {
    /// Empty if no recording was made.
    inspector::HistoryPtr history = std::make_shared<inspector::History>();
    inspector::AutoRunPtr run;
};

/// Of the recording at that path.
Watched recordingAt(const QString& path, const Finished& finished = {});
/// `statescope run`, with these options, into the sandbox's "run.statescope".
Watched watch(const Sandbox& sandbox, const QStringList& options, const QStringList& command,
              const QStringList& environment = {});

/// "0:Title 10:Title/Options": the machine's stack at the end of each frame that changed it.
QString framesOf(const inspector::History& history, std::string_view machine);
/// That for each machine, without their names, sorted.
QStringList framesOf(const inspector::History& history);
/// "ff0000": of the state's picture, at that fraction of its height. Empty if it has none.
QString colourOf(const inspector::History& history, std::string_view state, double down = 0.5);
/// What labels the edge into that state.
QString triggerOf(const inspector::History& history, std::string_view state);

inspector::Launch autoLaunch(const QString& path, const QStringList& arguments = {});

} // namespace testing
