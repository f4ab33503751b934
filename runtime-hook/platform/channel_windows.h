// What a socket's Handle stands for on Windows. Pipes and TCP connections are both read and written with
// overlapped calls, and all of them set one event, so one thread at a time may wait for them.
#pragma once

#include "platform/system_windows.h"

#ifdef _WIN32

namespace statescope::platform {

/// One overlapped call at a time.
struct Transfer {
    OVERLAPPED overlapped{};
    bool begun = false;

    /// For the next call.
    OVERLAPPED* prepare();
    /// Takes that call's result. False if it has failed outright.
    bool began(BOOL result);
    bool isUnderWay() const;
};

/// A table of functions, since virtual ones would need the C++ runtime.
struct Channel {
    struct Kind {
        /// Whether there is something to receive or accept. If not, channelEvent() is set when there is.
        bool (*isReadable)(Channel&);
        /// For listeners only.
        Handle (*accept)(Channel&);
        /// Frees the channel too.
        void (*close)(Channel&);
    };

    const Kind* kind = nullptr;

    Handle handle() { return reinterpret_cast<Handle>(this) + kChannelTag; }
};

/// Null if it cannot be made.
HANDLE channelEvent();
/// A connection over a handle that was opened for overlapped calls. Takes the handle even if it fails.
Handle makeStream(HANDLE file, void (*closeFile)(HANDLE));
/// Cancels the call. False if the system may still write to its memory, which must then not be freed.
bool abandon(HANDLE file, Transfer& transfer);
/// Whether a thread is blocked in waitForSockets(), or was when it was killed.
bool isWaitingForChannels();

} // namespace statescope::platform

#endif
