// The hook's side of its link with the preloaded library.
#pragma once

#include "format/auto_records.h"

namespace statescope::hook {

struct Guest;
struct Hook;

struct GuestState {
    bool hasOwnMachines = false;
    bool hasOwnInput = false;
    bool hasOwnPictures = false;
    /// Of the guest's last input.
    int64_t inputFrame = -1;
    format::NameId input = format::kNoName;
};

/// Before the hook starts. Without the preloaded library it does nothing.
void meetGuest(Hook& hook);
/// For a blocked thread: lets a moment pass with the lock released.
void idleUnlocked(Hook& hook, int microseconds);
/// The thread is no longer blocked. It may release the lock.
void endIdling(Hook& hook);

/// The game reports input itself, so the guest's reports stop. False if the guest has just reported this one.
bool acceptOwnInput(Hook& hook, const char* text);
/// False if no candidate has that name.
bool chooseCandidate(Hook& hook, format::Choice choice);

} // namespace statescope::hook
