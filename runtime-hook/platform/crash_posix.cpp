// The signal handlers of STATESCOPE_CAPTURE=crash.
#include "platform/crash.h"

#include "base/speed.h"
#include "platform/last_words_posix.h"

#ifndef _WIN32

#include <atomic>
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/ucontext.h>
#include <unistd.h>
#if __has_include(<execinfo.h>)
#include <execinfo.h>
#endif

namespace statescope::platform {
namespace {

struct CaughtSignal {
    int number;
    int linuxNumber;
    struct sigaction earlier;
};

CaughtSignal g_caught[] = {{SIGILL, 4, {}}, {SIGTRAP, 5, {}},  {SIGABRT, 6, {}}, {SIGBUS, 7, {}},
                           {SIGFPE, 8, {}}, {SIGSEGV, 11, {}}, {SIGSYS, 31, {}}};

/// The game's own handler runs on it too. Pages that are never touched cost nothing.
constexpr size_t kSignalStackSize = size_t{1} << 20;
constexpr size_t kSignalStackGuard = size_t{64} * 1024;
/// With room for the frames of the handlers.
constexpr int kMaxUnwound = kMaxCalls + 32;

std::atomic<void (*)(const Crash*)> g_report{nullptr};
uint32_t g_catchingProcess = 0;
pthread_key_t g_signalStackKey;
std::atomic<bool> g_hasSignalStackKey{false};

/// The thread that may use the variables below and call `g_report`, or 0.
std::atomic<ThreadId> g_reporter{0};
/// A fault of the reporter's jumps to `g_escape`.
std::atomic<bool> g_guarded{false};
sigjmp_buf g_escape;
void* g_unwound[kMaxUnwound];
Crash g_crash;
/// The thread whose crash was reported last.
std::atomic<ThreadId> g_crashThread{0};
/// A thread that has this return address on its stack is inside the game's handler. A flag would not do,
/// since a handler may leave by longjmp.
std::atomic<const void*> g_afterGamesHandler{nullptr};

void onCrashSignal(int number, siginfo_t* info, void* context);

void unwind(void* (&addresses)[kMaxUnwound], [[maybe_unused]] int count = kMaxUnwound) {
    for (void*& address : addresses)
        address = nullptr;
#if __has_include(<execinfo.h>)
    backtrace(addresses, count);
#endif
}

/// Its index, or -1.
int findAddress(void* const (&addresses)[kMaxUnwound], const void* address) {
    for (int index = 0; address && index < kMaxUnwound; ++index) {
        if (addresses[index] == address)
            return index;
    }
    return -1;
}

/// The interrupted thread's program counter; null on a system that is not known here.
const char** programCounterOf([[maybe_unused]] void* context) {
#if defined(__linux__) && defined(__x86_64__)
    return reinterpret_cast<const char**>(&static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
#elif defined(__linux__) && defined(__i386__)
    return reinterpret_cast<const char**>(&static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EIP]);
#elif defined(__linux__) && defined(__aarch64__)
    return reinterpret_cast<const char**>(&static_cast<ucontext_t*>(context)->uc_mcontext.pc);
#else
    return nullptr;
#endif
}

/// A call through a bad pointer faults where there is no code to unwind from. This takes the call back, so
/// that the context is within the instruction that made it.
void undoCall([[maybe_unused]] void* context) {
#if defined(__linux__) && defined(__x86_64__)
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    registers[REG_RIP] =
        *reinterpret_cast<const greg_t*>(registers[REG_RSP]) - 1; // NOLINT(performance-no-int-to-ptr)
    registers[REG_RSP] += sizeof(greg_t);
#endif
}

/// Runs work that reads the game's memory, which may be in any state, until it ends or faults.
template <class Work>
void runGuarded(const Work& work) {
    sigset_t faults;
    sigset_t before;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, &before);
    if (sigsetjmp(g_escape, 0) == 0) {
        g_guarded.store(true);
        work();
    }
    g_guarded.store(false);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

/// Fills `g_unwound`, and returns the address of the faulting instruction if that is known.
const char* unwindFrom(const siginfo_t* info, void* context) {
    const char** counter = context ? programCounterOf(context) : nullptr;
    if (!counter) {
        runGuarded([] { unwind(g_unwound); });
        return nullptr;
    }
    auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    const auto original = registers;
    runGuarded([&] {
        if (info && info->si_signo == SIGSEGV && info->si_code > 0 && info->si_addr == *counter)
            undoCall(context);
    });
    runGuarded([] { unwind(g_unwound); });
    const char* place = *counter;
    registers = original;
    return place;
}

/// False if it follows from the crash before: the game's handler has failed, or calls abort().
bool describeCrash(const CaughtSignal& caught, const siginfo_t* info, void* context) {
    const char* place = unwindFrom(info, context);
    int next = findAddress(g_unwound, place) + 1;
    if (g_crashThread.load() == threadId() && findAddress(g_unwound, g_afterGamesHandler.load()) >= 0)
        return false;
    g_crashThread.store(threadId());
    g_crash.signal = caught.linuxNumber;
    g_crash.callCount = 0;
    g_crash.message = {};
    runGuarded([&] {
        // After a trap the counter is past the instruction already.
        if (place)
            g_crash.calls[g_crash.callCount++] = callAt(caught.number == SIGTRAP ? place : place + 1);
        if (place && next == 0)
            return;
        for (; next < kMaxUnwound && g_unwound[next] && g_crash.callCount < kMaxCalls; ++next)
            g_crash.calls[g_crash.callCount++] = callAt(g_unwound[next]);
    });
    if (caught.number == SIGABRT)
        runGuarded([] { g_crash.message = lastWords(); });
    return true;
}

/// False after a second, or if this thread has it already.
bool becomeReporter() {
    for (int waitedMs = 0; waitedMs < 1000; ++waitedMs) {
        ThreadId holder = 0;
        if (g_reporter.compare_exchange_strong(holder, threadId()))
            return true;
        if (holder == threadId())
            break;
        sleepUs(1000);
    }
    return false;
}

bool isOurs(int number) {
    struct sigaction now {};
    return sigaction(number, nullptr, &now) == 0 && now.sa_sigaction == onCrashSignal;
}

/// Not if the game has put this handler back with signal(), or calls it from one that it installed so. All
/// but the first argument are then whatever the registers held.
bool comesWithInfo(int number) {
    struct sigaction now {};
    return sigaction(number, nullptr, &now) == 0 && (now.sa_flags & SA_SIGINFO) != 0;
}

void setDefaultAction(int number) {
    struct sigaction action {};
    action.sa_handler = SIG_DFL;
    sigaction(number, &action, nullptr);
}

/// After the game's handler has returned. abort() ends the game even then.
bool hasRecovered(int number) {
    sigset_t pending;
    return number != SIGABRT && isOurs(number) && sigpending(&pending) == 0 && !sigismember(&pending, number);
}

STATESCOPE_OUT_OF_LINE void passOn(const CaughtSignal& caught, siginfo_t* info, void* context) {
    g_afterGamesHandler.store(__builtin_return_address(0));
    const int number = caught.number;
    const struct sigaction& earlier = caught.earlier;
    const bool isFault = info && comesWithInfo(number) && info->si_code > 0;
    if (earlier.sa_handler == SIG_DFL || (earlier.sa_flags & SA_RESETHAND) != 0)
        setDefaultAction(number);
    if (earlier.sa_handler == SIG_DFL) {
        // A fault comes again when this returns, so a core file shows it as it was.
        if (!isFault || number == SIGTRAP || number == SIGSYS || number == SIGABRT)
            raise(number);
    } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
        earlier.sa_sigaction(number, info, context);
    } else {
        earlier.sa_handler(number);
    }
}

void onCrashSignal(int number, siginfo_t* info, void* context) {
    if (g_reporter.load() == threadId() && g_guarded.load())
        siglongjmp(g_escape, 1);
    const int error = errno;
    const CaughtSignal* caught = g_caught;
    while (caught->number != number)
        ++caught;
    const bool isFatal = caught->earlier.sa_handler == SIG_DFL;
    const auto report = processId() == g_catchingProcess ? g_report.load() : nullptr;
    bool reported = false;
    if (report && becomeReporter()) {
        reported = comesWithInfo(number) ? describeCrash(*caught, info, context)
                                         : describeCrash(*caught, nullptr, nullptr);
        g_crash.isFatal = isFatal;
        if (reported)
            report(&g_crash);
        // The first thread to end the game keeps its report.
        if (!isFatal)
            g_reporter.store(0);
    }
    errno = error;
    passOn(*caught, info, context);

    const int handlersError = errno;
    if (reported && !isFatal && hasRecovered(number) && becomeReporter()) {
        if (g_crashThread.load() == threadId()) {
            g_crashThread.store(0);
            report(nullptr);
        }
        g_reporter.store(0);
    }
    errno = handlersError;
}

/// The key's value is the stack's memory, or the key's own address for a thread that needed none.
void freeSignalStack(void* memory) {
    stack_t now{};
    if (memory == &g_signalStackKey || sigaltstack(nullptr, &now) != 0 || (now.ss_flags & SS_ONSTACK) != 0)
        return;
    if (now.ss_sp == static_cast<char*>(memory) + kSignalStackGuard) {
        now.ss_flags = SS_DISABLE;
        sigaltstack(&now, nullptr);
    }
    munmap(memory, kSignalStackGuard + kSignalStackSize);
}

} // namespace

void catchCrashes(void (*report)(const Crash*)) {
    // The first use loads the unwinder.
    unwind(g_unwound);
    prepareLastWords();
    g_hasSignalStackKey.store(pthread_key_create(&g_signalStackKey, freeSignalStack) == 0);
    prepareThreadForCrash();
    g_catchingProcess = processId();
    g_report.store(report);
    for (CaughtSignal& caught : g_caught) {
        if (sigaction(caught.number, nullptr, &caught.earlier) != 0 || caught.earlier.sa_handler == SIG_IGN)
            continue;
        struct sigaction action = caught.earlier;
        action.sa_sigaction = onCrashSignal;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK | (caught.earlier.sa_flags & (SA_NODEFER | SA_RESTART));
        sigaction(caught.number, &action, nullptr);
    }
}

void stopCatchingCrashes() {
    if (!g_report.exchange(nullptr))
        return;
    for (const CaughtSignal& caught : g_caught) {
        if (isOurs(caught.number))
            sigaction(caught.number, &caught.earlier, nullptr);
    }
    if (g_hasSignalStackKey.exchange(false))
        pthread_key_delete(g_signalStackKey);
}

void prepareThreadForCrash() {
    if (!g_hasSignalStackKey.load() || pthread_getspecific(g_signalStackKey))
        return;
    const int error = errno;
    stack_t stack{};
    const bool needsOne = sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0;
    char* memory = needsOne ? mapMemory(kSignalStackGuard + kSignalStackSize) : nullptr;
    if (memory) {
        mprotect(memory, kSignalStackGuard, PROT_NONE);
        stack.ss_sp = memory + kSignalStackGuard;
        stack.ss_size = kSignalStackSize;
        stack.ss_flags = 0;
        sigaltstack(&stack, nullptr);
    }
    pthread_setspecific(g_signalStackKey, memory ? static_cast<void*>(memory) : &g_signalStackKey);
    errno = error;
}

bool isHandlingCrash() {
    if (g_crashThread.load() != threadId())
        return false;
    void* addresses[kMaxUnwound];
    // No further than needed: beyond the handler the stack may be broken.
    for (int count = 1; count <= kMaxUnwound; ++count) {
        unwind(addresses, count);
        if (findAddress(addresses, g_afterGamesHandler.load()) >= 0)
            return true;
    }
    return false;
}

} // namespace statescope::platform

#endif
