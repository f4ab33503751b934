// Time, threads and the process on POSIX systems.
#include "platform/process.h"

#ifndef _WIN32

#include <cerrno>
#include <csignal>
#include <ctime>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#endif

namespace statescope::platform {
namespace {

pthread_t g_thread;
void (*g_threadBody)() = nullptr;
void (*g_exitHandler)() = nullptr;

int64_t readClock(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

// Unlike atexit(), this runs after the destructors of objects that were made before the hook started.
__attribute__((destructor(101))) void runExitHandler() {
    if (g_exitHandler)
        g_exitHandler();
}

} // namespace

STATESCOPE_EVERY_FRAME int64_t monotonicNs() {
    return readClock(CLOCK_MONOTONIC);
}

int64_t unixNs() {
    return readClock(CLOCK_REALTIME);
}

ThreadId systemThreadId() {
    return (ThreadId)pthread_self(); // A number on some systems and a pointer on others.
}

void yieldThread() {
    sched_yield();
}

void sleepUs(int microseconds) {
    const int error = errno;
    const timespec span{microseconds / 1'000'000, microseconds % 1'000'000 * 1000L};
    nanosleep(&span, nullptr);
    errno = error;
}

bool startThread(void (*run)()) {
    g_threadBody = run;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const auto body = [](void*) -> void* {
#ifdef __linux__
        pthread_setname_np(pthread_self(), "statescope");
#endif
        g_threadBody();
        return nullptr;
    };
    const int error = pthread_create(&g_thread, nullptr, body, nullptr);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = error;
    return error == 0;
}

void joinThread() {
    pthread_join(g_thread, nullptr);
}

bool otherThreadsAreGone() {
    return false;
}

uint32_t processId() {
    return static_cast<uint32_t>(getpid());
}

base::Path programPath() {
    char path[4096] = {};
#ifdef __APPLE__
    uint32_t size = sizeof path;
    const bool known = _NSGetExecutablePath(path, &size) == 0;
#else
    const bool known = readlink("/proc/self/exe", path, sizeof path - 1) > 0;
#endif
    return base::Path(known ? path : "");
}

void appendArguments(base::Bytes& out, size_t limit) {
    base::Bytes all;
#ifdef __APPLE__
    for (char** argument = *_NSGetArgv(); *argument; ++argument)
        all.append(*argument, std::strlen(*argument) + 1);
#else
    const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    char chunk[1024];
    for (ssize_t size = 0; all.size() < limit && (size = read(file, chunk, sizeof chunk)) > 0;)
        all.append(chunk, static_cast<size_t>(size));
    close(file);
#endif
    const std::string_view text = base::firstBytes(base::view(all), limit);
    const size_t first = text.find('\0');
    if (first != std::string_view::npos)
        base::append(out, base::bytesFrom(base::firstBytes(text, text.rfind('\0') + 1), first + 1));
}

void onFork(void (*before)(), void (*after)(), void (*inChild)()) {
    pthread_atfork(before, after, inChild);
}

void onExit(void (*run)()) {
    g_exitHandler = run;
#ifdef __GLIBC__
    at_quick_exit(run);
#endif
}

char* mapMemory(size_t size) {
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? nullptr : static_cast<char*>(memory);
}

bool mapAgain([[maybe_unused]] char* mapping, [[maybe_unused]] size_t size, [[maybe_unused]] char* at) {
#if defined(__linux__) && defined(MREMAP_FIXED)
    if (sysconf(_SC_PAGESIZE) != static_cast<long>(size))
        return false;
    // An old size of 0 asks for a second mapping of the same pages. A failure may leave a hole at `at`.
    if (mremap(mapping, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, at) == at)
        return true;
    detachMapping(at, size);
#endif
    return false;
}

void detachMapping(char* memory, size_t size) {
    (void)mmap(memory, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

void warn(std::string_view message) {
    const int error = errno;
    base::Text<4096> line("statescope: ");
    for (const char& byte : base::clipped(message, 4000))
        line.add(static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F ? "?" : std::string_view(&byte, 1));
    line.add("\n");

    sigset_t pipeSignal;
    sigset_t before;
    sigset_t pending;
    sigemptyset(&pipeSignal);
    sigaddset(&pipeSignal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipeSignal, &before);
    pollfd ready{STDERR_FILENO, POLLOUT, 0};
    if (poll(&ready, 1, 0) > 0 && ready.revents == POLLOUT &&
        write(STDERR_FILENO, line.c_str(), line.size()) < 0 && errno == EPIPE && sigpending(&pending) == 0 &&
        sigismember(&pending, SIGPIPE)) {
        int taken = 0;
        sigwait(&pipeSignal, &taken);
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = error;
}

} // namespace statescope::platform

#endif
