// Learning of a crash before the process ends of it.
#pragma once

#include "platform/process.h"

namespace statescope::platform {

struct Crash {
    /// As Linux numbers them.
    int signal = 0;
    /// The game has no handler that could recover.
    bool isFatal = false;
    /// The first is the faulting instruction's address plus 1, so that it reads like a return address.
    Call calls[kMaxCalls] = {};
    size_t callCount = 0;
    /// What a failed assertion or an uncaught exception said, or empty.
    std::string_view message;
};

/// From now on `report` hears of each crash, and then the game's earlier handler or the system does. It is
/// called inside a signal handler, by one thread at a time, and with null if the game has recovered.
void catchCrashes(void (*report)(const Crash*));
/// For the end of the process, or of the library that has the hook.
void stopCatchingCrashes();
/// Lets this thread report the overflow of its stack. Cheap to repeat.
void prepareThreadForCrash();
/// Whether this thread is inside the game's own handler of the crash that was reported last.
bool isHandlingCrash();

} // namespace statescope::platform
