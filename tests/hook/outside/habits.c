/* A game with one of the habits that a library can get in the way of. The first argument names it. */
#define _GNU_SOURCE
#include <statescope/statescope.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static statescope_machine* machine;
static long long suspendedNs;
static int cannotReserve;

static long long systemNs(clockid_t clock) {
    struct timespec now;
    syscall(SYS_clock_gettime, clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec - (clock == CLOCK_MONOTONIC ? suspendedNs : 0);
}

/* These two take the C library's place, for the hook too. */
int clock_gettime(clockid_t clock, struct timespec* time) {
    const long long now = systemNs(clock);
    time->tv_sec = now / 1000000000;
    time->tv_nsec = now % 1000000000;
    return 0;
}

int posix_fallocate(int file, off_t offset, off_t size) {
    return cannotReserve ? EOPNOTSUPP : fallocate(file, 0, offset, size) == 0 ? 0 : errno;
}

static void begin(void) {
    machine = statescope_open("screens");
    statescope_push(machine, "Menu");
}

static void pauseForTest(const char* line) {
    char byte = 0;
    puts(line);
    while (read(0, &byte, 1) > 0 && byte != '\n') {
    }
}

static void runOnThread(void* (*run)(void*), size_t stackSize) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackSize);
    if (pthread_create(&thread, &attributes, run, NULL) != 0)
        exit(9);
    pthread_join(thread, NULL);
}

static int enterBoss(void* user, const char* argument) {
    (void)user;
    statescope_switch_base(machine, "Boss");
    return *argument ? STATESCOPE_REFUSE : STATESCOPE_DONE;
}

static void sayGoodbye(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    statescope_push(machine, "Goodbye");
    puts(sigismember(&blocked, SIGTERM) ? "deaf" : "goodbye");
}

static void* playAfterMain(void* mainThread) {
    pthread_join(*(pthread_t*)mainThread, NULL);
    begin();
    atexit(sayGoodbye);
    pauseForTest("playing");
    return NULL;
}

static int endMainFirst(void) {
    static pthread_t self;
    pthread_t other;
    self = pthread_self();
    pthread_create(&other, NULL, playAfterMain, &self);
    pthread_exit(NULL);
}

enum { kDescriptors = 100 };

/* Each must be open, and hold its one byte. */
static int countHarmed(void) {
    int harmed = 0;
    char bytes[2];
    for (int socket = 3; socket < kDescriptors; ++socket)
        harmed += recv(socket, bytes, 2, MSG_PEEK | MSG_DONTWAIT) != 1;
    return harmed;
}

__attribute__((destructor(101))) static void checkAfterTheHook(void) {
    if (getenv("HABITS_CHECK"))
        printf("harmed at exit: %d\n", countHarmed());
}

static int takeAllDescriptors(void) {
    begin();
    pauseForTest("playing");
    int pair[2];
    for (int file = 3; file < 10; ++file)
        close(file);
    socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
    if (write(pair[0], "x", 1) != 1 || write(pair[1], "x", 1) != 1)
        return 9;
    for (int file = pair[1] + 1; file <= kDescriptors; ++file)
        dup2(pair[0], file);
    if (fork() == 0)
        _exit(countHarmed());
    int status = 0;
    wait(&status);
    printf("harmed in the child: %d\n", WEXITSTATUS(status));
    statescope_push(machine, "After");
    pauseForTest("replaced");
    return setenv("HABITS_CHECK", "1", 1);
}

static void* useEverything(void* unused) {
    static unsigned char pixels[64 * 64 * 4];
    begin();
    statescope_recipe(machine, "boss", enterBoss, NULL);
    statescope_start(machine);
    statescope_tick();
    statescope_picture(machine, pixels, 64, 64, 64 * 4, STATESCOPE_RGBA);
    statescope_close(machine);
    return unused;
}

static void* tickUntilInputEnds(void* unused) {
    char byte = 0;
    fcntl(0, F_SETFL, O_NONBLOCK);
    do {
        statescope_tick();
    } while (usleep(1000) == 0 && read(0, &byte, 1) != 0);
    return unused;
}

static int tickElsewhere(const char* ending) {
    begin();
    statescope_recipe(machine, "boss", enterBoss, NULL);
    runOnThread(tickUntilInputEnds, 1 << 20);
    if (strcmp(ending, "close") == 0)
        statescope_close(machine);
    if (strcmp(ending, "poll") == 0)
        statescope_poll(machine);
    return 0;
}

/* The second life begins once the input ends. */
static int relaunch(char* program) {
    begin();
    if (fork() == 0) {
        pauseForTest("first life");
        execl(program, program, "plain", (char*)NULL);
    }
    return 0;
}

/* Prints the system's time before and after each transition. */
static int suspend(void) {
    machine = statescope_open("screens");
    for (int frame = 0; frame < 20; ++frame) {
        const long long before = systemNs(CLOCK_MONOTONIC);
        statescope_push(machine, "Menu");
        const long long after = systemNs(CLOCK_MONOTONIC);
        printf("%lld %lld\n", before, after);
        usleep(frame == 3 ? 500000 : 4000);
        if (frame == 3)
            suspendedNs += systemNs(CLOCK_MONOTONIC) - after;
    }
    _exit(0);
}

static void* changeOften(void* name) {
    statescope_machine* own = statescope_open("worker");
    for (int i = 0; i < 200; ++i) {
        statescope_replace(own, i % 2 ? "Idle" : (const char*)name);
        statescope_replace(machine, (const char*)name);
    }
    statescope_close(own);
    return NULL;
}

static int useThreadsAndFork(void) {
    begin();
    pauseForTest("playing");
    pthread_t other;
    pthread_create(&other, NULL, changeOften, "Left");
    changeOften("Right");
    pthread_join(other, NULL);
    pauseForTest("changed");
    if (fork() == 0)
        exit(0);
    int status = 0;
    wait(&status);
    return status != 0;
}

int main(int count, char** words) {
    const char* habit = count > 1 ? words[1] : "";
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (strcmp(habit, "end-main-first") == 0)
        return endMainFirst();
    if (strcmp(habit, "take-descriptors") == 0)
        return takeAllDescriptors();
    if (strcmp(habit, "tick-elsewhere") == 0)
        return tickElsewhere(words[2]);
    if (strcmp(habit, "relaunch") == 0)
        return relaunch(words[0]);
    if (strcmp(habit, "suspend") == 0)
        return suspend();
    if (strcmp(habit, "threads-and-fork") == 0)
        return useThreadsAndFork();
    if (strcmp(habit, "small-stack") == 0) {
        runOnThread(useEverything, 16384);
        return 0;
    }
    if (strcmp(habit, "ask-dlerror") == 0) {
        begin();
        return dlerror() != NULL;
    }
    cannotReserve = strcmp(habit, "cannot-reserve") == 0;
    begin();
    pauseForTest("playing");
    return 0;
}
