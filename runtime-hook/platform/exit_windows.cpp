// The hook's thread and the ways in which it ends on Windows.
//
// - At exit(), with the hook in the executable or statescope.dll, the thread runs and is waited for.
// - At FreeLibrary() of a DLL that has the hook inside, it runs, but cannot end under the loader's lock.
// - At ExitProcess(), or exit() with the hook in a DLL, the system has killed it, wherever it was.
#include "platform/process.h"

#include "platform/channel_windows.h"

#ifdef _WIN32

#include <atomic>

#ifdef _MSC_VER
#pragma warning(disable : 4073)
#pragma init_seg(lib)
#define STATESCOPE_MADE_FIRST
#else
#define STATESCOPE_MADE_FIRST __attribute__((init_priority(101)))
#endif

namespace statescope::platform {
namespace {

HANDLE g_threadHandle = nullptr;
HANDLE g_threadDone = nullptr;
void (*g_threadPrepare)() = nullptr;
void (*g_threadRun)() = nullptr;
/// The thread will not wait for the loader's lock any more.
std::atomic<bool> g_threadBegan{false};
std::atomic<bool> g_unloading{false};
std::atomic<void (*)()> g_atExit{nullptr};
BOOLEAN(NTAPI* g_isShuttingDown)() = nullptr;

bool isInExecutable() {
    return moduleAt(&g_threadHandle) == GetModuleHandleW(nullptr);
}

DWORD WINAPI threadMain(void*) {
    g_threadPrepare();
    g_threadBegan.store(true);
    g_threadRun();
    // Once the event is set this code may be unloaded, so the same call parks the thread until it is ended.
    if (g_unloading.load())
        SignalObjectAndWait(g_threadDone, g_threadHandle, INFINITE, FALSE);
    SetEvent(g_threadDone);
    return 0;
}

void nameThread(HANDLE thread) {
    HRESULT(WINAPI * describe)(HANDLE, const wchar_t*) = nullptr;
    if (findFunction(GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription", describe))
        describe(thread, L"statescope");
}

/// abort(), Ctrl-C and many crash handlers end in ExitProcess() too. The threads that it has killed have its
/// exit status.
bool isEndingInCrash() {
    constexpr DWORD kAborted = 3;
    // The system's own statuses start with 0x4, 0x8, 0xC or 0xE; a game's -1 and the like with 0xF.
    constexpr DWORD kFirstSystemStatus = 0x40000000;
    constexpr DWORD kFirstNegative = 0xF0000000;
    DWORD status = 0;
    return otherThreadsAreGone() && g_threadHandle && GetExitCodeThread(g_threadHandle, &status) &&
           (status == kAborted || (status >= kFirstSystemStatus && status < kFirstNegative));
}

/// Made before the game's static objects, and so destroyed after them.
struct ExitWatch {
    ~ExitWatch() {
        g_unloading.store(!isInExecutable());
        runExitHandler();
    }
};

ExitWatch g_exitWatch STATESCOPE_MADE_FIRST;

/// ExitProcess() destroys a DLL's static objects, but not an executable's. It does release the calling
/// thread's fiber storage, as the end of any thread does.
void WINAPI onThreadEnd(void*) {
    if (otherThreadsAreGone())
        runExitHandler();
}

} // namespace

bool startThread(void (*prepare)(), void (*run)()) {
    g_threadPrepare = prepare;
    g_threadRun = run;
    g_threadDone = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    // Under the loader's lock the thread begins only later, so nothing here waits for it.
    g_threadHandle = g_threadDone ? CreateThread(nullptr, 0, threadMain, nullptr, 0, nullptr) : nullptr;
    if (g_threadHandle)
        nameThread(g_threadHandle);
    return g_threadHandle != nullptr;
}

void joinThread() {
    if (otherThreadsAreGone()) {
        // A thread that was killed while waiting left its data whole, so this one can finish its work.
        if (isWaitingForChannels())
            g_threadRun();
        return;
    }
    // A DLL that is unloaded at once may hold the loader's lock before the thread has got past it.
    constexpr DWORD kPatienceMs = 1000;
    const HANDLE ends[] = {g_threadDone, g_threadHandle};
    while (WaitForMultipleObjects(2, ends, FALSE, kPatienceMs) == WAIT_TIMEOUT && g_threadBegan.load()) {
    }
    if (!g_unloading.load())
        return;
    TerminateThread(g_threadHandle, 0);
    WaitForSingleObject(g_threadHandle, kPatienceMs);
    CloseHandle(g_threadDone);
    CloseHandle(g_threadHandle);
    g_threadHandle = nullptr;
}

// Here a process ends when main() returns, whatever threads it has.
bool isLastThread() {
    return false;
}

bool otherThreadsAreGone() {
    return g_isShuttingDown && g_isShuttingDown();
}

void onExit(void (*run)()) {
    findFunction(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress", g_isShuttingDown);
    g_atExit.store(run);
    if (isInExecutable())
        FlsSetValue(FlsAlloc(onThreadEnd), &g_atExit);
}

void runExitHandler() {
    const auto run = g_atExit.exchange(nullptr);
    if (run && !isEndingInCrash())
        run();
}

} // namespace statescope::platform

#endif
