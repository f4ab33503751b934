// The game measures what the hook costs it: time, allocations and memory.
#include "game.h"
#include "measure.h"

#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

namespace {
thread_local uint64_t t_allocations = 0;
}

// These stand in for glibc's, to count calls.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);

void* malloc(size_t size) noexcept {
    ++t_allocations;
    return __libc_malloc(size);
}

void* calloc(size_t count, size_t size) noexcept {
    ++t_allocations;
    return __libc_calloc(count, size);
}

void* realloc(void* memory, size_t size) noexcept {
    ++t_allocations;
    return __libc_realloc(memory, size);
}
}

namespace bench {
namespace {

constexpr int kRounds = 1000;
constexpr uint64_t kBatch = 2000;
constexpr const char* kLines[] = {"save file not found: profile1/slot3.sav",
                                  "loaded levels/world1/xmas06.stl with 214 objects in 38 ms, 3 warnings"};

uint64_t cpuCounter() {
#if defined(__x86_64__) || defined(__i386__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t value = 0;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(value));
    return value;
#else
    return nowNs();
#endif
}

void storeFloorRecord(uint64_t number) {
    struct Record {
        uint64_t words[4];
    };
    constexpr size_t kRecords = 32768;
    static Record ring[kRecords];
    ring[number % kRecords] = {{cpuCounter(), number, number, number}};
    // Or the compiler would drop a store that nothing reads.
    __asm__ volatile("" : : "r"(ring) : "memory");
}

/// Times calls in short batches, so that the median leaves out those in which another process had the core.
class Batches {
public:
    template <class Call>
    void time(Call call) {
        const uint64_t first = m_nsPerCall.size() * kBatch;
        const int64_t startNs = nowNs();
        for (uint64_t number = first; number < first + kBatch; ++number)
            call(number);
        m_nsPerCall.push_back(static_cast<double>(nowNs() - startNs) / kBatch);
    }

    double median() const { return percentile(m_nsPerCall, 50); }

private:
    std::vector<double> m_nsPerCall;
};

/// A system call that does nothing but show up in a trace.
void mark(const char* text) {
    [[maybe_unused]] const ssize_t refused = write(-1, text, std::strlen(text));
}

/// Heap and stacks that are in use, and the whole of each file in the hook's folder.
double memoryBytes() {
    double bytes = 0;
    if (FILE* file = std::fopen("/proc/self/smaps_rollup", "r")) {
        for (char line[256]; std::fgets(line, sizeof line, file);) {
            if (std::strncmp(line, "Anonymous:", 10) == 0)
                bytes = std::strtod(line + 10, nullptr) * 1024;
        }
        std::fclose(file);
    }
    const char* path = std::getenv("STATESCOPE_DIR");
    if (DIR* folder = path ? opendir(path) : nullptr) {
        while (const dirent* entry = readdir(folder)) {
            struct stat info {};
            if (fstatat(dirfd(folder), entry->d_name, &info, 0) == 0 && S_ISREG(info.st_mode))
                bytes += static_cast<double>(info.st_size);
        }
        closedir(folder);
    }
    return bytes;
}

} // namespace

void timeFloor() {
    Batches floor;
    for (int round = 0; round < kRounds; ++round)
        floor.time([](uint64_t number) { storeFloorRecord(number); });
    report("floor", floor.median());
}

void timeCalls() {
    statescope_machine* const layered = openLayered("layered");
    statescope_machine* const synced = statescope_open("synced");
    statescope_machine* const returning = statescope_open("returning");
    statescope_machine* const changing = openLayered("changing");
    statescope_entry entries[kLayers];
    for (unsigned layer = 0; layer < kLayers; ++layer)
        entries[layer] = {kStates[layer], &entries[layer]};
    statescope_declare(returning, 1, kStates[0]);

    Batches floor, frame, sync, returned, transition, log;
    for (int round = 0; round < kRounds; ++round) {
        frame.time([&](uint64_t number) { steadyFrame(layered, number); });
        sync.time([&](uint64_t) { statescope_sync(synced, entries, kLayers); });
        returned.time([&](uint64_t) { statescope_returned(returning, 1); });
        transition.time(
            [&](uint64_t number) { statescope_replace(changing, kStates[number % kStateCount]); });
        log.time([](uint64_t number) { statescope_log(kLines[number % 2]); });
        floor.time([](uint64_t number) { storeFloorRecord(number); });
        // So that the client keeps up, and reads everything that is timed.
        sleepUntil(nowNs() + kSecondNs / 300);
    }
    report("floor", floor.median());
    report("frame", frame.median());
    report("sync", sync.median());
    report("returned", returned.median());
    report("transition", transition.median());
    report("log", log.median());
}

void countAllocations() {
    statescope_machine* const machine = openLayered("screens");
    uint64_t frame = 0;
    while (frame < 10)
        steadyFrame(machine, frame++);

    // Long enough for the client to be sent several samples of the amounts.
    const int64_t endNs = nowNs() + 2 * kSecondNs;
    const uint64_t before = t_allocations;
    mark("steady frames begin");
    do {
        for (int i = 0; i < 1000; ++i)
            steadyFrame(machine, frame++);
    } while (nowNs() < endNs);
    mark("steady frames end");
    const uint64_t after = t_allocations;

    // The hook must allocate for this many instances, which shows that the count works.
    for (int instance = 0; instance < 100; ++instance)
        statescope_open("control");
    report("control", static_cast<double>(t_allocations - after));
    report("allocations", static_cast<double>(after - before));
    report("frames", static_cast<double>(frame));
}

void weighDay() {
    constexpr uint64_t kHourFrames = uint64_t{60} * 60 * 60;
    const std::vector<uint32_t> screen(size_t{640} * 360, 0xFF336699);
    const double before = memoryBytes();
    statescope_machine* const machine = openLayered("screens");
    report("ready", 1);
    std::getchar();

    for (uint64_t frame = 1; frame <= 24 * kHourFrames; ++frame) {
        steadyFrame(machine, frame);
        statescope_watch_number(machine, nullptr, "score", static_cast<double>(frame));
        if (frame % 20 == 0) {
            const char* next = kStates[kLayers + frame / 20 % (kStateCount - kLayers)];
            statescope_request(machine, STATESCOPE_REPLACE, next);
            statescope_replace(machine, next);
        }
        if (frame % 1000 == 19 && statescope_wants_picture(machine))
            statescope_picture(machine, screen.data(), 640, 360, 0, STATESCOPE_BGRA);
        if (frame == kHourFrames)
            report("hour", memoryBytes() - before);
    }
    report("day", memoryBytes() - before);
}

} // namespace bench
