// What the launcher tells the preloaded library. STATESCOPE_AUTO names a private folder with these files.
// Both sides come from one build, so their formats may change at any time.
#pragma once

#include "auto/shared/place.h"
#include "format/auto_records.h"

#include <map>

namespace statescope::preload {

constexpr const char* kFolderVariable = "STATESCOPE_AUTO";
/// Orders as text. It is written while the game waits for its go, since only then is the executable known.
constexpr const char* kOrdersFile = "/orders";
/// A Playing, if the run is replayable.
constexpr const char* kPlayingFile = "/playing";
/// PlayerEvents for the game to get, in order. The launcher may add to it.
constexpr const char* kScriptFile = "/script";
/// The PlayerEvents that the game has got. The library only adds to it.
constexpr const char* kEventsFile = "/events";

struct Playing {
    format::Replayable start;
    /// The script has the input up to this frame, and the player from then on. -1 for no script.
    int64_t lastScriptedFrame;
    /// While the script plays: do not wait, and draw only for pictures.
    bool fast;
    /// Pictures are taken only for a while after each PlayerEvent::Type::TakePictures.
    bool picturesOnRequest;
};

/// A place that the debug information or an earlier choice tells of.
struct KnownPlace {
    Place place;
    /// For its machine. Empty if it is to be named after its family.
    std::string name;
    /// The type of its states.
    std::string family;
    /// "Game::instance->screens"
    std::string expression;
    /// The user asked for it with `--watch`.
    bool watched = false;
};

struct Orders {
    /// The executable that they are about.
    std::string program;
    std::string build;
    bool hasDebugInfo = false;
    std::vector<std::string> bases;
    std::vector<std::string> watches;
    std::vector<KnownPlace> places;
    /// By family: its enumerators, or the addresses of its globals.
    std::map<std::string, std::map<int64_t, std::string>> values;
    /// By address in the executable: globals and functions.
    std::map<uint64_t, std::string> symbols;
    /// The same for the addresses that objects hold of their classes' virtual tables.
    std::map<uint64_t, std::string> virtualTables;
    /// By keyOf().
    std::map<std::string, format::Verdict> verdicts;
};

std::string textOf(const Orders& orders);
/// It skips lines that make no sense.
Orders ordersOf(std::string_view text);

} // namespace statescope::preload
