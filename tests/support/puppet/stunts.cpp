// What games do that is hard on a hook.
#include "puppet.h"

#include "journal/folder.h"
#include "journal/journal_reader.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace puppet {
namespace {

/// Calls the hook before main() and after it, if PUPPET_BOOKENDS is set.
struct Bookends {
    Bookends() noexcept {
        if (std::getenv("PUPPET_BOOKENDS"))
            statescope_push(machine = statescope_open("bookends"), "Before");
    }
    ~Bookends() { statescope_push(machine, "After"); }

    statescope_machine* machine = nullptr;
} g_bookends;

/// Transition number n, from 0, replaces the top with "S<n % 7>".
void flood(statescope_machine* machine, long long count, std::atomic<long long>& done) {
    static const char* const names[] = {"S0", "S1", "S2", "S3", "S4", "S5", "S6"};
    for (long long n = 0; n != count; ++n) {
        statescope_replace(machine, names[n % 7]);
        done.store(n + 1, std::memory_order_release);
    }
}

/// Floods until it is killed, and keeps the count of finished calls in a file.
void floodForEver(const Words& words) {
    const int file = open(words.text(1), O_RDWR);
    void* counter = mmap(nullptr, sizeof(long long), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    flood(words.machine(), -1, *static_cast<std::atomic<long long>*>(counter));
}

/// Thread t pushes "T<t>" and then, for each round, pushes and pops "Inner" with all kinds of evidence.
void runThreads(const Words& words) {
    std::atomic<long long> working{words.number(0)};
    std::vector<std::thread> threads;
    for (long long t = 0; t < words.number(0); ++t) {
        threads.emplace_back([&, t] {
            const std::string name = "T" + std::to_string(t);
            statescope_machine* machine = statescope_open("worker");
            statescope_push(machine, name.c_str());
            for (long long round = 0; round < words.number(1); ++round) {
                statescope_dispatch(machine, 0, STATESCOPE_SIMULATE, 0.5);
                statescope_watch_number(machine, nullptr, "round", static_cast<double>(round));
                statescope_push(machine, "Inner");
                statescope_dispatch(machine, 1, STATESCOPE_RENDER, 0);
                const statescope_entry alone{name.c_str(), nullptr};
                statescope_sync(machine, &alone, 1);
                if (t % 2 == 0)
                    statescope_poll(machine);
            }
            --working;
        });
    }
    while (working > 0) {
        statescope_tick();
        usleep(200);
    }
    for (std::thread& thread : threads)
        thread.join();
}

/// A machine "polled" on a thread of its own, with a recipe "Work" that refuses to run on any other.
void startWorker(const Words&) {
    std::atomic<bool> ready{false};
    std::thread([&ready] {
        static thread_local statescope_machine* machine = nullptr;
        machine = statescope_open("polled");
        const auto work = [](void*, const char*) -> int {
            statescope_push(machine, "Working");
            return machine ? STATESCOPE_DONE : STATESCOPE_REFUSE;
        };
        statescope_recipe(machine, "Work", work, nullptr);
        ready = true;
        for (;; usleep(1000))
            statescope_poll(machine);
    }).detach();
    while (!ready)
        usleep(1000);
}

void churn(const Words& words) {
    for (long long n = 0; n < words.number(0); ++n) {
        statescope_machine* machine = statescope_open("enemy");
        statescope_declare(machine, 1, "Idle");
        statescope_returned(machine, 1);
        statescope_watch_text(machine, nullptr, "mood", "calm");
        statescope_dispatch(machine, 0, STATESCOPE_SIMULATE, 1);
        if (!words.text(1))
            statescope_close(machine);
    }
}

/// Pushes and pops "Bounce", so many times.
void bounce(const Words& words) {
    for (long long n = 0; n < words.number(1); ++n) {
        statescope_push(words.machine(), "Bounce");
        statescope_pop(words.machine());
    }
}

/// Frames in which the mouse moves on and off and the time step varies.
void fidget(const Words& words) {
    for (long long n = 0; n < words.number(1); ++n) {
        statescope_tick();
        statescope_dispatch(words.machine(), 0, STATESCOPE_INPUT, static_cast<double>(n % 2));
        statescope_dispatch(words.machine(), 0, STATESCOPE_SIMULATE,
                            0.016 + static_cast<double>(n % 5) / 1e4);
    }
}

/// THREADS LINES: thread t logs "t n" for each n. Without a number of lines they go on for ever.
void chatter(const Words& words) {
    std::vector<std::thread> threads;
    const long long lines = words.text(1) ? words.number(1) : -1;
    for (long long t = 0; t < words.number(0); ++t) {
        threads.emplace_back([t, lines] {
            for (long long n = 0; n != lines; ++n)
                statescope_log((std::to_string(t) + ' ' + std::to_string(n)).c_str());
        });
    }
    for (std::thread& thread : threads)
        lines < 0 ? thread.detach() : thread.join();
}

/// INSTANCES FRAMES: each instance's "x" is the number of the frame, from 1.
void swarm(const Words& words) {
    std::vector<statescope_machine*> bees(static_cast<size_t>(words.number(0)));
    for (statescope_machine*& bee : bees)
        bee = statescope_open("bee");
    for (long long frame = 1; frame <= words.number(1); ++frame) {
        statescope_tick();
        for (statescope_machine* bee : bees)
            statescope_watch_number(bee, nullptr, "x", static_cast<double>(frame));
    }
}

/// The child uses the hook, and then exits normally or, given a word, lives until it is killed.
std::string forkChild(const Words& words) {
    int done[2];
    if (pipe(done) != 0)
        return "no pipe";
    const pid_t child = fork();
    if (child == 0) {
        statescope_push(words.machine(), "FromChild");
        statescope_push(statescope_open("child"), "FromChild");
        const char ticked = static_cast<char>(statescope_tick());
        if (write(done[1], &ticked, 1) == 1 && words.text(1))
            sleep(120);
        std::exit(0);
    }
    close(done[1]);
    char ticked = 0;
    const bool ran = read(done[0], &ticked, 1) == 1 && ticked == 1;
    close(done[0]);
    if (!words.text(1))
        waitpid(child, nullptr, 0);
    return ran ? std::to_string(child) : "0";
}

/// As a game does that quits from its handler for Ctrl-C, here in the midst of the hook's calls.
void exitFromSignal(const Words& words) {
    static statescope_machine* const machine = words.machine();
    std::signal(SIGALRM, [](int) {
        statescope_push(machine, "S0"); // NOLINT(bugprone-signal-handler)
        std::exit(0);                   // NOLINT(bugprone-signal-handler)
    });
    std::atomic<long long> done{0};
    flood(machine, 7, done);
    const itimerval soon{{}, {0, 5000}};
    setitimer(ITIMER_REAL, &soon, nullptr);
    flood(machine, -1, done);
}

void setLimit(int resource, long long value) {
    const rlimit limit{static_cast<rlim_t>(value), static_cast<rlim_t>(value)};
    setrlimit(resource, &limit);
}

/// A number from /proc/self/status, such as "RssAnon:".
std::string statusField(const Words& words) {
    FILE* status = std::fopen("/proc/self/status", "r");
    std::string value;
    for (char line[256]; std::fgets(line, sizeof line, status);) {
        if (std::string(line).rfind(words.text(0), 0) == 0)
            value = std::to_string(std::stoll(line + words.all[1].size()));
    }
    std::fclose(status);
    return value;
}

/// Reads a journal here, where a sanitizer can watch. Answers "ended" or the error.
std::string readJournal(const Words& words) {
    statescope::journal::JournalReader reader;
    statescope::format::JournalCursor cursor{};
    statescope::journal::Batch batch;
    batch.failed = !reader.open(words.text(0));
    while (!batch.failed && !batch.ended)
        batch = reader.read(cursor);
    return batch.failed ? reader.error() : "ended";
}

} // namespace

Commands machineStunts() {
    using W = const Words&;
    return {
        {"flood", quiet([](W w) {
             std::atomic<long long> done{0};
             flood(w.machine(), w.number(1), done);
         })},
        {"flood-for-ever", quiet(floodForEver)},
        {"unique", quiet([](W w) {
             for (long long n = 0; n < w.number(1); ++n)
                 statescope_replace(w.machine(), ("Level " + std::to_string(n)).c_str());
         })},
        {"spawn", quiet([](W w) {
             for (long long n = 0; n < w.number(1); ++n) {
                 statescope_machine* spawned = statescope_open("spawned");
                 statescope_set_shape(spawned, STATESCOPE_NESTED);
                 statescope_set_label(spawned, ("Bat_" + std::to_string(n)).c_str());
                 statescope_set_parent(spawned, w.machine(), "Cave");
                 statescope_push(spawned, "Asleep");
                 statescope_close(spawned);
             }
         })},
        {"mash", quiet([](W w) {
             for (long long n = 0; n < w.number(1); ++n)
                 statescope_input("Space");
         })},
        {"redetail", quiet([](W w) {
             for (long long n = 0; n < w.number(1); ++n)
                 statescope_detail(w.machine(), ("turn " + std::to_string(n)).c_str());
         })},
        {"bounce", quiet(bounce)},
        {"fidget", quiet(fidget)},
        {"fork", forkChild},
        {"exit-from-signal", quiet(exitFromSignal)},
    };
}

Commands processStunts() {
    using W = const Words&;
    return {
        {"threads", quiet(runThreads)},
        {"worker", quiet(startWorker)},
        {"churn", quiet(churn)},
        {"chatter", quiet(chatter)},
        {"swarm", quiet(swarm)},
        {"sleep", quiet([](W w) { usleep(static_cast<useconds_t>(w.number(0) * 1000)); })},
        {"exec", quiet([](W w) { execl(w.text(0), w.text(0), nullptr); })},
        {"raise", quiet([](W w) {
             setLimit(RLIMIT_CORE, 0);
             std::signal(static_cast<int>(w.number(0)), SIG_DFL);
             std::raise(static_cast<int>(w.number(0)));
         })},
        {"exit", quiet([](W w) { std::exit(static_cast<int>(w.number(0))); })},
        {"limit-file-size", quiet([](W w) { setLimit(RLIMIT_FSIZE, w.number(0)); })},
        {"become", [](W w) { return std::to_string(setuid(static_cast<uid_t>(w.number(0)))); }},
        {"break-stderr", quiet([](W) {
             int ends[2];
             if (pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0)
                 close(ends[0]);
         })},
        {"status", statusField},
        {"read", readJournal},
        {"connect", [](W w) { return std::to_string(statescope::journal::connectToGame(w.text(0)) >= 0); }},
    };
}

} // namespace puppet
