// The launcher's folder, and reading files without the game's streams.
#pragma once

#include <string>

namespace statescope::preload {

/// The launcher has asked for this process to be watched. False in a forked child.
bool isWanted();
void stopWatching();
/// `file` is one of those in shared/orders.h.
std::string launcherPath(const char* file);

/// Empty if it cannot be read.
std::string readFile(const std::string& path);
/// Appends all that is left in it.
void readRest(int descriptor, std::string& text);
std::string realPath(const char* path);
std::string ownLibraryPath();
/// Takes this library out of LD_PRELOAD, so that programs which the game starts do not load it.
void hideFromChildren();

} // namespace statescope::preload
