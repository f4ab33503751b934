// Starts a program and learns how it ends.
#pragma once

#include "sources/game/launch.h"

#include <cstdint>
#include <functional>
#include <memory>

namespace inspector {

/// Unlike a QProcess, it passes arguments byte for byte, tells why a start failed, and leaves the program
/// running when it is destroyed.
class ChildProcess {
public:
    /// `variables` are NAME=VALUE entries that go before the inherited ones. `ended` is called on another
    /// thread, never after the destructor has returned, and not at all if the start fails.
    ChildProcess(const Launch& launch, const std::vector<std::string>& variables,
                 std::function<void(ProgramExit)> ended);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// 0 if it did not start.
    uint32_t pid() const { return m_pid; }
    int startError() const { return m_startError; }
    /// The program, or something that it started, still runs.
    bool hasSurvivors() const;

private:
    struct Listener;
    std::shared_ptr<Listener> m_listener;
    uint32_t m_pid = 0;
    int m_startError = 0;
    /// Reads as closed once every process that inherited its other end is gone.
    int m_lifeline = -1;
};

/// Says why a launch failed with this `errno`, and what to do.
std::string cannotStart(const Launch& launch, int error);
/// The number that records use for one of this system's signals; 0 if there is none.
int recordedSignal(int signal);
bool processExists(uint32_t pid);

} // namespace inspector
