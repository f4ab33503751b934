// Starting the hook on first use, and ending it with the process.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// Null before first use, when the hook is off, and in a forked child.
extern std::atomic<Hook*> g_hook;

/// Where the hook is once it has started.
extern char g_processStorage[];

inline Hook* runningHook() {
    return g_hook.load(std::memory_order_acquire);
}

/// Starts the hook if this is the first use; null if it is off.
Hook* startHookOnce();
bool isPermanentlyOff();
/// For the session that is yet to start. Takes its own lock.
void setGameName(const char* name);

} // namespace statescope::hook
