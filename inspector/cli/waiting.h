// Lets a command wait for sources and for signals, as plain sequential code.
#pragma once

#include <QDeadlineTimer>

#include <functional>
#include <initializer_list>

namespace inspector::cli {

/// Runs the event loop until the condition holds. Returns false if the deadline comes first.
bool waitUntil(const std::function<bool()>& condition, QDeadlineTimer deadline = QDeadlineTimer::Forever);

/// From now on these signals call `handler`, from the event loop, instead of ending the process.
/// `fromTerminal` says that the whole process group got the signal, as with Ctrl-C.
void handleSignals(std::initializer_list<int> numbers,
                   std::function<void(int number, bool fromTerminal)> handler);

} // namespace inspector::cli
