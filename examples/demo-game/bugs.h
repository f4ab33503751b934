// The mistakes that --bug switches on. Search for `Bug::` to see each one being made.
#pragma once

namespace demo {

enum class Bug {
    None,
    PopEmpty,
    UnknownId,
    Loop,
    Lifecycle,
    Crash,
    CrashInLevel2,
    Exception,
    Duplicate,
    Growth,
    Flicker,
    Orphan,
    RequestRace,
    LostRequest,
    Hitch,
    StillPaused,
    Empty,
    InputLeak,
    NotPaused,
    UnexpectedTransition,
    Stuck,
    Blocked,
};

struct NamedBug {
    Bug bug;
    /// The name of the rule that finds it, or begins with that.
    const char* name;
    const char* mistake;
};

constexpr NamedBug kBugs[] = {
    {Bug::PopEmpty, "pop-empty", "Options, started directly, closes itself and its usual parent"},
    {Bug::UnknownId, "unknown-id", "a stunned enemy returns the ID of a state that was deleted"},
    {Bug::Loop, "loop", "Inventory closes at once, and Gameplay keeps reopening it"},
    {Bug::Lifecycle, "lifecycle", "the battle track is dropped without being stopped"},
    {Bug::Crash, "crash", "closing Inventory follows a null pointer"},
    {Bug::CrashInLevel2, "crash-level2", "from level 2 on, beating a slime follows a null pointer"},
    {Bug::Exception, "crash-exception", "level 2 throws as it is entered, and the game exits with an error"},
    {Bug::Duplicate, "duplicate", "the battle track is started twice"},
    {Bug::Growth, "growth", "every blow starts the battle track, and nothing ends it"},
    {Bug::Flicker, "flicker", "enemies give up a chase at a distance at which they begin one"},
    {Bug::Orphan, "orphan", "the dungeon track is removed from under the battle track"},
    {Bug::RequestRace, "request-race", "the Escape that closes Inventory also reaches Gameplay"},
    {Bug::LostRequest, "lost-request", "the request for the battle track is forgotten"},
    {Bug::Hitch, "hitch", "Inventory blocks the frame in which it opens"},
    {Bug::StillPaused, "still-paused", "Pause stops the game's clock, and nothing starts it again"},
    {Bug::Empty, "empty", "Splash leaves long before the menu comes (needs flow.json)"},
    {Bug::InputLeak, "input-leak", "arrow keys in Pause also reach Gameplay (needs flow.json)"},
    {Bug::NotPaused, "not-paused", "enemies keep moving under Inventory (needs flow.json)"},
    {Bug::UnexpectedTransition, "unexpected-transition", "Splash skips the menu (needs flow.json)"},
    {Bug::Stuck, "stuck", "Loading waits for a file that never comes (needs flow.json)"},
    {Bug::Blocked, "blocked", "enemies go by a clock of their own, also under Pause (needs flow.json)"},
};

} // namespace demo
