// How a game dies: of an error that it reports, or of a signal. These are called without the lock.
#pragma once

#include "platform/crash.h"

namespace statescope::hook {

struct Hook;

/// `caller` is the API's return address.
void recordFailure(Hook& hook, const char* message, const void* caller);
/// Replaces the earlier signal; null takes it back. It is safe in a signal handler, wherever that has
/// interrupted the hook, but for one thread at a time.
void recordSignal(Hook& hook, const platform::Crash* crash);

} // namespace statescope::hook
