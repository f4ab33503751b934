// The signals that this process gets.
#pragma once

#include <QObject>

#include <cstdint>
#include <functional>
#include <memory>

namespace inspector {

/// After one of these three, which is called once, its signals call `handler` from the event loop instead of
/// ending the process. This one is for Ctrl-C.
void onInterrupt(const std::function<void()>& handler);
/// For Ctrl-C, a request to terminate, and the loss of the terminal.
void onTermination(const std::function<void()>& handler);
/// For those and Ctrl-Backslash, to pass them on to a child. It drops what the terminal sent to both of us.
void onSignalForChild(const std::function<void(int signal)>& handler);

/// While it lives, the first Ctrl-C calls `handler` from the event loop instead of ending the process.
class InterruptScope {
public:
    explicit InterruptScope(const std::function<void()>& handler);
    InterruptScope(const InterruptScope&) = delete;
    InterruptScope& operator=(const InterruptScope&) = delete;
    ~InterruptScope();

private:
    /// Null if Ctrl-C is ignored anyway.
    std::unique_ptr<QObject> m_notifier;
};

bool processExists(uint32_t pid);
/// The number that records use for one of this system's signals; 0 if there is none.
int recordedSignal(int signal);

} // namespace inspector
