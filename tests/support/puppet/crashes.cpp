// The ways in which games crash, and the handlers that they have for it.
#include "puppet.h"

#undef NDEBUG
#include <cassert>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

#define AT_THIS_LINE(statement) (std::printf("line %d\n", __LINE__), statement)

namespace puppet {
namespace {

int* volatile g_nowhere = nullptr;
void (*volatile g_noFunction)() = nullptr;
volatile bool g_goesOn = true;
sigjmp_buf g_recovery;
char* g_lockedPage = nullptr;

char* lockedPage() {
    return static_cast<char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0));
}

void writeToNowhere() {
    AT_THIS_LINE(*g_nowhere = 1);
}

int recurse(int depth) { // NOLINT(misc-no-recursion)
    volatile char room[512] = {};
    return g_goesOn ? recurse(depth + 1) + room[depth % 512] : 0;
}

void overflowOwnStack() {
    statescope_open("deep");
    recurse(0);
}

void (*g_earlierHandler)(int) = nullptr;

/// Knows only the number. The other registers may hold anything: here, what looks like a fault's details.
void callEarlierHandler(int number) {
    siginfo_t leftOver{};
    leftOver.si_code = FPE_INTDIV;
    struct sigaction earlier {};
    earlier.sa_handler = g_earlierHandler;
    earlier.sa_sigaction(number, &leftOver, lockedPage());
}

void crash(const Words& words) {
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    const std::string how = words.text(0);
    if (how == "write") {
        writeToNowhere();
    } else if (how == "call") {
        AT_THIS_LINE(g_noFunction());
    } else if (how == "thread") {
        std::thread(writeToNowhere).join();
    } else if (how == "overflow") {
        recurse(0);
    } else if (how == "thread-overflow") {
        std::thread(overflowOwnStack).join();
    } else if (how == "in-hook") {
        AT_THIS_LINE(statescope_log(lockedPage()));
    } else if (how == "assert") {
        const int lives = g_goesOn ? -1 : 0;
        AT_THIS_LINE(assert(lives >= 0));
    } else if (how == "throw") {
        AT_THIS_LINE(throw std::out_of_range("no level 7"));
    } else if (how == "failed") {
        AT_THIS_LINE(statescope_failed("no such level"));
        std::exit(1);
    } else if (how == "chained") {
        g_earlierHandler = std::signal(SIGFPE, callEarlierHandler);
        AT_THIS_LINE(std::raise(SIGFPE));
    } else if (how == "and-jump") {
        if (sigsetjmp(g_recovery, 1) == 0) // NOLINT(cert-err52-cpp)
            *g_nowhere = 2;
    } else if (how == "and-unlock") {
        g_lockedPage = lockedPage();
        *static_cast<volatile char*>(g_lockedPage) = 1;
    }
}

std::string g_handlerKind;

void onFault(int number, siginfo_t* info, void*) {
    constexpr char kSaid[] = "handled\n";
    if (write(STDERR_FILENO, kSaid, sizeof kSaid - 1) < 0)
        return;
    if (g_handlerKind == "exit")
        std::exit(3);
    if (g_handlerKind == "exit-0")
        std::exit(0);
    if (g_handlerKind == "abort")
        std::abort();
    if (g_handlerKind == "jump")
        siglongjmp(g_recovery, 1); // NOLINT(cert-err52-cpp)
    if (g_lockedPage && info->si_addr == g_lockedPage)
        mprotect(g_lockedPage, 1, PROT_READ | PROT_WRITE);
    else
        std::signal(number, SIG_DFL);
}

void installHandler(const Words& words) {
    g_handlerKind = words.text(0);
    struct sigaction action {};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
}

} // namespace

Commands crashStunts() {
    return {{"crash", quiet(crash)}, {"handler", quiet(installHandler)}};
}

} // namespace puppet
