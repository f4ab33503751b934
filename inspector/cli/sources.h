// Loads the sources named on a command line, and waits for them as plain sequential code.
#pragma once

#include "analysis/flow/flow.h"
#include "cli/command.h"
#include "sources/game/game_source.h"

#include <QDeadlineTimer>

namespace inspector::cli {

/// Runs the event loop until the condition holds. Returns false if the deadline comes first.
bool waitUntil(const std::function<bool()>& condition, QDeadlineTimer deadline = QDeadlineTimer::Forever);

struct Loaded {
    /// In the order given.
    std::vector<HistoryPtr> histories;
    /// For each, what to call it in results: its path, "standard input" or "pid 4812".
    std::vector<std::string> names;
    /// Part of a source could not be read, and the user has been told.
    bool damaged = false;

    /// The exit status for a command that would otherwise end with `status`: damage outranks it.
    int status(int status = kFine) const { return damaged ? kFailed : status; }
};

/// Reads files and pipes to their end, and running games up to now. Each history's notes go to stderr. If a
/// source cannot be read at all, it tells why and returns nothing: exit with kFailed. `--shape` goes before
/// the shapes of `flow`, which may be null. With `savable`, the last source is kept there, ready to be saved.
std::optional<Loaded> loadSources(const Arguments& arguments, const Flow* flow = nullptr,
                                  std::unique_ptr<Source>* savable = nullptr);

/// For a source that is a game, by `--pid` or `--connect`.
std::unique_ptr<GameSource> openGame(const Arguments& arguments, const SourceName& game,
                                     const SourceOptions& options);

std::unique_ptr<Source> openSource(const Arguments& arguments, const SourceName& name,
                                   const SourceOptions& options);

/// What `--shape` says.
Result<ShapeChoices> shapesOf(const Arguments& arguments);
/// The file that `--flow` names; null without that option. It fails as loadSources() does.
std::optional<std::shared_ptr<const Flow>> loadFlow(const Arguments& arguments);

} // namespace inspector::cli
