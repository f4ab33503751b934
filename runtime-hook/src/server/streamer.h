// The hook's one thread: it accepts clients, streams the journal to them and takes their commands.
// All of this is called without the hook's lock.
#pragma once

#include "platform/files.h"
#include "src/hook.h"

namespace statescope::hook {

/// Either may be kNoHandle.
struct Listeners {
    platform::Handle local = platform::kNoHandle;
    platform::Handle loopback = platform::kNoHandle;
    /// What the loopback listener's clients must know.
    base::Text<kMaxTokenSize + 1> token;
};

/// Takes over the listeners, even if it fails.
bool startStreamer(Hook& hook, platform::Handle journalFile, const Listeners& listeners);
/// Gives the clients a moment to take the rest of the history, and ends the thread.
void stopStreamer();

/// Keeps the set of sockets still across a fork, so that the child can close them all.
void holdStreamerForFork();
void releaseStreamerAfterFork();
void closeStreamerInChild();

} // namespace statescope::hook
