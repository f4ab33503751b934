#include "cli/waiting.h"

#include <QCoreApplication>
#include <QTimer>

namespace inspector::cli {

bool waitUntil(const std::function<bool()>& condition, QDeadlineTimer deadline) {
    QTimer alarm;
    alarm.setTimerType(Qt::PreciseTimer);
    while (!condition()) {
        if (deadline.hasExpired())
            return false;
        if (!deadline.isForever())
            alarm.start(static_cast<int>(std::min<qint64>(deadline.remainingTime() + 1, 60'000)));
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    return true;
}

} // namespace inspector::cli
