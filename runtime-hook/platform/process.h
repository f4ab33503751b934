// What the hook needs to know of the process that it lives in: time, threads, code and debuggers.
#pragma once

#include "base/array.h"
#include "base/path.h"

#include <cstdint>
#include <ctime>

namespace statescope::platform {

int64_t monotonicNs();
int64_t unixNs();
#ifdef __linux__
/// In place of clock_gettime() and nanosleep(), which the preloaded library changes for the game's code.
void useTimeFunctions(int (*readClock)(clockid_t, timespec*), int (*sleep)(const timespec*, timespec*));
#endif

/// The CPU's own counter, at a rate that the caller must find out; always 0 where there is none.
inline uint64_t cpuCounter() {
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
    return __builtin_ia32_rdtsc();
#elif defined(__GNUC__) && defined(__aarch64__)
    uint64_t value;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(value));
    return value;
#else
    return 0;
#endif
}

/// Never 0.
using ThreadId = uintptr_t;
ThreadId systemThreadId();

inline ThreadId threadId() {
#if defined(__GNUC__) && defined(__linux__) && defined(__x86_64__)
    ThreadId self;
    __asm__("movq %%fs:0, %0" : "=r"(self));
    return self;
#else
    return systemThreadId();
#endif
}

/// These leave errno as it was.
void yieldThread();
void sleepUs(int microseconds);

/// The hook's one thread. It takes none of the game's signals. `prepare` comes first and may load libraries,
/// so where the caller might hold the loader's lock it runs on the new thread.
bool startThread(void (*prepare)(), void (*run)());
/// If the thread cannot be waited for, as when it is the caller, `run` may be called once more instead.
void joinThread();
/// For the hook's thread: whether all of the game's have ended, so that only it keeps the process alive.
bool isLastThread();
/// Whether the process is ending and the system has killed its other threads, as Windows does.
bool otherThreadsAreGone();

uint32_t processId();
base::Path programPath();
/// Appends the arguments after the program's name, each with its NUL, in at most `limit` bytes.
void appendArguments(base::Bytes& out, size_t limit);

/// Around a fork; `inChild` runs in place of `after` there.
void onFork(void (*before)(), void (*after)(), void (*inChild)());
/// Late in a normal exit, after the game's own exit handlers and static destructors.
void onExit(void (*run)());

/// Zeroed memory that belongs to no file; null on failure.
char* mapMemory(size_t size);
/// Shows the start of a file's mapping at `at` too, in place of the `size` bytes there. False if it cannot.
bool mapAgain(char* mapping, size_t size, char* at);
/// Detaches a mapping from its file, leaving zeros at the same address.
void detachMapping(char* memory, size_t size);

/// One line on stderr, unless that would block or raise a signal.
void warn(std::string_view message);

struct Call {
    /// The executable or shared library; "" for the executable, null if the code is in neither.
    const char* module;
    /// The return address, less the module's load bias.
    uintptr_t address;
};

constexpr size_t kMaxCalls = 32;

/// The module that holds this code, and its address there. With glibc 2.35 or later it takes no lock.
Call callAt(const void* code);
/// The calling thread's stack from the return address `first` outwards. Returns how many it found.
size_t captureCalls(const void* first, Call (&calls)[kMaxCalls]);
/// Changes when the library that holds this code is unloaded or replaced. 0 for code that is in none.
uint64_t moduleIdentity(const void* code);

/// Stops in the native debugger, if there is one.
void trapIfDebugged();

/// Whether the game was built with ThreadSanitizer, which cannot see our locks unless it was given our
/// source.
bool hasRaceDetector();
void tellLocked(void* lock);
void tellUnlocking(void* lock);

} // namespace statescope::platform
