#include "cli/waiting.h"

#include <QCoreApplication>
#include <QSocketNotifier>
#include <QTimer>

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace inspector::cli {
namespace {

struct Caught {
    int number;
    bool fromTerminal;
};

int caughtPipe[2] = {-1, -1};

void catchSignal(int number, siginfo_t* info, void*) {
    const int error = errno;
    const Caught caught{number, info->si_pid == 0};
    [[maybe_unused]] const ssize_t written = ::write(caughtPipe[1], &caught, sizeof caught);
    errno = error;
}

} // namespace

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

void handleSignals(std::initializer_list<int> numbers, std::function<void(int, bool)> handler) {
    if (::pipe(caughtPipe) != 0)
        return;
    for (const int end : caughtPipe) {
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
        ::fcntl(end, F_SETFL, O_NONBLOCK);
    }
    auto* notifier = new QSocketNotifier(caughtPipe[0], QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, [handler = std::move(handler)] {
        for (Caught caught{}; ::read(caughtPipe[0], &caught, sizeof caught) == sizeof caught;)
            handler(caught.number, caught.fromTerminal);
    });
    for (const int number : numbers) {
        struct sigaction action {};
        ::sigaction(number, nullptr, &action);
        // `nohup` ignores it for us and for the game.
        if (number == SIGHUP && action.sa_handler == SIG_IGN)
            continue;
        action.sa_sigaction = catchSignal;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        ::sigaction(number, &action, nullptr);
    }
}

} // namespace inspector::cli
