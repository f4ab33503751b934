#include "sources/os/startup.h"

#include <atomic>
#include <csignal>
#include <exception>
#include <fcntl.h>
#include <new>
#include <string_view>
#include <unistd.h>

namespace inspector {
namespace {

struct Inherited {
    Inherited() {
        sigemptyset(&ignored);
        sigemptyset(&blocked);
    }
    sigset_t ignored;
    sigset_t blocked;
} inherited;

int outOfMemoryStatus = 0;
std::terminate_handler usualTerminate = nullptr;

/// Each stand-in is open the wrong way round, so that using it still fails, and it closes again in a game.
void occupyClosedStreams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
    }
}

[[noreturn]] void exitForLackOfMemory() {
    constexpr std::string_view kMessage =
        "statescope: out of memory; free some, raise the limit, or give it a shorter history\n";
    static std::atomic<bool> told;
    while (told.exchange(true))
        ::pause();
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
    ::_exit(outOfMemoryStatus);
}

/// Qt's containers use malloc(), and throw by themselves.
void onTerminate() {
    try {
        if (const std::exception_ptr thrown = std::current_exception())
            std::rethrow_exception(thrown);
    } catch (const std::bad_alloc&) {
        exitForLackOfMemory();
    } catch (...) {
        usualTerminate();
    }
    usualTerminate();
}

} // namespace

void prepareProcess() {
    occupyClosedStreams();
    for (int number = 1; number < NSIG; ++number) {
        struct sigaction action {};
        if (::sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&inherited.ignored, number);
    }
    // While it is ignored, the system discards the exit status of a child.
    std::signal(SIGCHLD, SIG_DFL);
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    ::pthread_sigmask(SIG_UNBLOCK, &child, &inherited.blocked);
    std::signal(SIGXFSZ, SIG_IGN);
}

void restoreInheritedSignals() {
    for (int number = 1; number < NSIG; ++number)
        std::signal(number, sigismember(&inherited.ignored, number) == 1 ? SIG_IGN : SIG_DFL);
    ::sigprocmask(SIG_SETMASK, &inherited.blocked, nullptr);
}

void exitWhenOutOfMemory(int status) {
    outOfMemoryStatus = status;
    std::set_new_handler(exitForLackOfMemory);
    if (!usualTerminate)
        usualTerminate = std::set_terminate(onTerminate);
}

} // namespace inspector
