// Lets a command wait for sources, as plain sequential code.
#pragma once

#include <QDeadlineTimer>

#include <functional>

namespace inspector::cli {

/// Runs the event loop until the condition holds. Returns false if the deadline comes first.
bool waitUntil(const std::function<bool()>& condition, QDeadlineTimer deadline = QDeadlineTimer::Forever);

} // namespace inspector::cli
