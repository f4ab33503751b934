// How to start a game.
#pragma once

#include "history/auto_options.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace inspector {

struct Playback;

struct SandboxOptions {
    /// What the game may use besides its private folder and the games' folder, such as a display's socket.
    std::vector<std::string> sharedPaths;

    bool operator==(const SandboxOptions&) const = default;
};

/// The strings reach the program byte for byte, and need not be valid UTF-8.
struct Launch {
    /// A path, taken from `folder` if it is relative, or a name to look for in PATH. It may be a script that
    /// starts the game.
    std::string program;
    std::vector<std::string> arguments;
    /// Empty: this process's.
    std::string folder;
    /// The forced start, `[MACHINE:]RECIPE[=ARGUMENT]`. Empty: as STATESCOPE_START says, if it is set.
    std::string start;
    /// Keep it away from this process's standard streams and terminal, which it otherwise shares.
    bool apart = false;
    /// Also keep what it prints on its standard output and error, as log lines.
    bool keepsOutput = false;
    /// What to gather from the start: any of "calls,times,crash". Empty: as STATESCOPE_CAPTURE says.
    std::string capture;
    /// NAME=VALUE entries to use instead of this process's. They may hold secrets, and are never stored.
    std::optional<std::vector<std::string>> environment;

    /// Watch it through the preloaded library. The members below need this.
    std::optional<AutoOptions> automatic;
    /// Record its input, under a repeatable clock and in a private home folder.
    bool replayable = false;
    /// The folder that this home begins as a copy of. Empty: none.
    std::string profile;
    /// For a replayable launch: repeat that run, with its profile in place of the above.
    std::shared_ptr<const Playback> playback;
    std::optional<SandboxOptions> sandbox;

    bool operator==(const Launch&) const = default;
};

/// How a launched program ended.
struct ProgramExit {
    /// The `errno` with which it failed to start, else 0.
    int startError = 0;
    /// The signal that ended it, else 0.
    int signal = 0;
    int code = 0;
};

} // namespace inspector
