// How the hook and the preloaded library call each other. The library is the guest. As a hook starts, it
// looks for kGuestFunction, so a hook that is linked into the game stays the only one.
#pragma once

#include "format/auto_records.h"

#include <statescope/statescope.h>

#include <ctime>

namespace statescope::hook {

/// Changes with either table. A guest turns away a hook that has another.
constexpr uint32_t kLinkVersion = 1;
constexpr const char* kGuestFunction = "statescope_guest_";

/// A machine that is shown, has no parent, and is the only instance of its name.
struct MachineView {
    uint32_t instance;
    /// kNoName if it is empty.
    format::NameId top;
    int64_t changedFrame;
    /// Its top state has finished sliding or fading in.
    bool settled;
    bool hasPicture;
};

/// The hook's functions. Each takes the lock.
struct Host {
    uint32_t version;
    /// What statescope_tick() does without a guest.
    bool (*tick)();
    void (*resume)();
    /// Keeps the guest's own work out of the history's times. Calls nest.
    void (*holdClock)(bool held);
    void (*input)(const char* text);
    void (*note)(const char* text);
    void (*describeSearch)(const char* text, size_t size);
    /// The game has opened one itself.
    bool (*hasOwnMachines)();

    statescope_machine* (*openCandidate)(const char* name, const char* key, const char* description);
    /// A null name hides it.
    void (*showCandidate)(statescope_machine* machine, const char* name, const char* states, size_t size);
    void (*setVerdict)(statescope_machine* machine, format::Verdict verdict);
    format::Verdict (*verdict)(statescope_machine* machine);
    void (*sync)(statescope_machine* machine, const statescope_entry* entries, size_t count);
    void (*declareState)(statescope_machine* machine, const char* state);

    /// Returns how many it has filled in: none if the game takes its own pictures.
    size_t (*viewMachines)(MachineView* views, size_t room);
    /// Does nothing if the machine has another top by now.
    void (*picture)(const MachineView& machine, const void* pixels, int width, int height, int layout);
};

/// The library's functions. None is called with the lock held, but for the clocks.
struct Guest {
    /// The system's own, which a pause or a replay does not change.
    int (*readClock)(clockid_t clock, timespec* time);
    int (*sleep)(const timespec* span, timespec* left);
    /// The game's clock, if that is a repeatable one; else null.
    int64_t (*repeatableNs)();
    /// The game has called statescope_tick(). Returns once a frame is to run.
    void (*tick)();
    /// Called again and again while the game is blocked inside the hook, and then once with false.
    void (*idle)(bool stopped);
};

/// Gives null if this process is not to be watched.
using GuestFunction = const Guest* (*)(const Host* host);

} // namespace statescope::hook
