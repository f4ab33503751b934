// Signals: those that this process gets, and those that it sends.
#pragma once

#include <cstdint>
#include <functional>

namespace inspector {

/// After one of these three, which is called once, its signals call `handler` from the event loop instead of
/// ending the process. This one is for Ctrl-C.
void onInterrupt(const std::function<void()>& handler);
/// For Ctrl-C, a request to terminate, and the loss of the terminal.
void onTermination(const std::function<void()>& handler);
/// For those and Ctrl-Backslash, to pass them on to a child. It drops what the terminal sent to both of us.
void onSignalForChild(const std::function<void(int signal)>& handler);
/// Makes passing the limit on file sizes a failed write, rather than the end of this process.
void surviveFileSizeLimit();

bool processExists(uint32_t pid);
void signalProcess(uint32_t pid, int signal);
/// Also thaws it, since a frozen process cannot act on the request.
void terminateProcess(uint32_t pid);
void killProcess(uint32_t pid);
/// The number that records use for one of this system's signals; 0 if there is none.
int recordedSignal(int signal);

} // namespace inspector
