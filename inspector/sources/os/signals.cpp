#include "sources/os/signals.h"

#include "sources/os/files.h"

#include <QCoreApplication>
#include <QSocketNotifier>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <unistd.h>

namespace inspector {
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

void handleSignals(std::initializer_list<int> numbers, const std::function<void(Caught)>& handler) {
    if (!makePipe(caughtPipe))
        return;
    auto* notifier = new QSocketNotifier(caughtPipe[0], QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, [handler] {
        for (Caught caught{}; ::read(caughtPipe[0], &caught, sizeof caught) == sizeof caught;)
            handler(caught);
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

} // namespace

void onInterrupt(const std::function<void()>& handler) {
    handleSignals({SIGINT}, [handler](Caught) { handler(); });
}

void onTermination(const std::function<void()>& handler) {
    handleSignals({SIGINT, SIGTERM, SIGHUP}, [handler](Caught) { handler(); });
}

void onSignalForChild(const std::function<void(int)>& handler) {
    handleSignals({SIGINT, SIGTERM, SIGHUP, SIGQUIT}, [handler](Caught caught) {
        if (!caught.fromTerminal || caught.number == SIGHUP)
            handler(caught.number);
    });
}

void surviveFileSizeLimit() {
    // A game would inherit SIG_IGN, but does not inherit a handler.
    std::signal(SIGXFSZ, [](int) {});
}

bool processExists(uint32_t pid) {
    return pid > 0 && pid <= INT32_MAX && (::kill(static_cast<pid_t>(pid), 0) == 0 || errno == EPERM);
}

void signalProcess(uint32_t pid, int signal) {
    ::kill(static_cast<pid_t>(pid), signal);
}

void terminateProcess(uint32_t pid) {
    signalProcess(pid, SIGTERM);
    signalProcess(pid, SIGCONT);
}

void killProcess(uint32_t pid) {
    signalProcess(pid, SIGKILL);
}

int recordedSignal(int signal) {
    constexpr int kInLinuxOrder[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS, SIGFPE,
                                     SIGKILL, SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM};
    const int* found = std::ranges::find(kInLinuxOrder, signal);
    if (found != std::end(kInLinuxOrder))
        return static_cast<int>(found - kInLinuxOrder) + 1;
    return signal == SIGSYS ? 31 : signal > 15 ? signal : 0;
}

} // namespace inspector
