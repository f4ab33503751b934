// What the commands that launch a game share.
#pragma once

#include "cli/command.h"
#include "sources/game/game_source.h"

namespace inspector::cli {

/// `--base` and `--watch`.
std::vector<Option> searchOptions();
AutoOptions searchOptionsOf(const Arguments& arguments);
/// Of the command's program.
Launch launchOf(const Arguments& arguments);
/// Says on stderr when a launched game is long in appearing.
void tellWhenOverdue(GameSource& game, const Launch& launch);
/// Ends the history where it is, and then the game, which gets no say. Returns once it is gone.
void stopAndKill(GameSource& game);

} // namespace inspector::cli
