// The hook's one thread: it accepts clients, streams the journal to them and takes their commands.
// All of this is called without the hook's lock.
#pragma once

#include "platform/own_handle.h"
#include "src/hook.h"

namespace statescope::hook {

/// A TCP port of 127.0.0.1 to listen on as well.
struct Port {
    /// 0 for any.
    uint16_t number = 0;
    /// What its clients must know. Without it there is no port.
    std::string_view token;
};

/// Takes over the local listener, which may be kNoHandle, even if it fails.
bool startStreamer(Hook& hook, const platform::OwnHandle& journalFile, platform::Handle listener, Port port);
/// Gives the clients a moment to take the rest of the history, and ends the thread.
void stopStreamer();

/// Keeps the set of sockets still across a fork, so that the child can close them all.
void holdStreamerForFork();
void releaseStreamerAfterFork();
void closeStreamerInChild();

} // namespace statescope::hook
