#include "auto/time/threads.h"

#include "auto/time/game_clock.h"

#include <algorithm>
#include <dirent.h>
#include <fcntl.h>
#include <map>
#include <string>
#include <unistd.h>

namespace statescope::preload {
namespace {

/// Of the thread's own CPU time, so that a busy machine changes nothing.
constexpr int64_t kLongestWorkNs = 20 * kSecondNs;
constexpr int64_t kLongestWaitNs = 120 * kSecondNs;

/// Those of the hook, of graphics drivers and of sound libraries do nothing that the game waits for.
bool isBystander(std::string_view name) {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"statescope", "llvmpipe", "SDLAudio", "SDLHotplug", "Pulse",
                                                "threaded-ml", "alsoft", "disk$", "gdrv", ":gl", ":cs",
                                                ":sh"},
        [name](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

class Threads {
public:
    /// The ID of one that is busy, or 0.
    pid_t findBusy() {
        if (!m_folder)
            return 0;
        ++m_round;
        pid_t busy = 0;
        const pid_t own = gettid();
        rewinddir(m_folder);
        while (const dirent* entry = readdir(m_folder)) {
            const pid_t id = std::atoi(entry->d_name);
            if (id != 0 && id != own && isBusy(id))
                busy = id;
        }
        std::erase_if(m_leftOut, [this](const auto& thread) { return thread.second != m_round; });
        return busy;
    }

    void leaveOut(pid_t id) { m_leftOut[id] = m_round; }

private:
    bool isBusy(pid_t id) {
        if (const auto known = m_leftOut.find(id); known != m_leftOut.end()) {
            known->second = m_round;
            return false;
        }
        // "412 (name) R …"
        char line[64];
        const int file =
            openat(dirfd(m_folder), (std::to_string(id) + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
        const std::string_view text(line,
                                    static_cast<size_t>(std::max<ssize_t>(read(file, line, sizeof line), 0)));
        close(file);
        const size_t nameEnd = text.rfind(") ");
        if (nameEnd == std::string_view::npos || nameEnd + 2 >= text.size())
            return false;
        if (isBystander(text.substr(0, nameEnd))) {
            leaveOut(id);
            return false;
        }
        return text[nameEnd + 2] == 'R' || text[nameEnd + 2] == 'D';
    }

    DIR* m_folder = opendir("/proc/self/task");
    /// By ID: the last round in which it was there.
    std::map<pid_t, uint64_t> m_leftOut;
    uint64_t m_round = 0;
};

/// As pthread_getcpuclockid() makes it.
int64_t cpuNsOf(pid_t thread) {
    return realNs(static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | 6));
}

} // namespace

bool waitForOtherThreads() {
    // Not on our own heap, in which the game's leak checker does not look for the folder.
    alignas(Threads) static char storage[sizeof(Threads)];
    static Threads* const threads = new (storage) Threads;
    const int64_t startNs = realNs();
    std::map<pid_t, int64_t> cpuAtStart;
    // One thread may wake another that was looked at before, so after any work all must rest twice in a row.
    for (int rests = 1; rests < 2;) {
        const pid_t busy = threads->findBusy();
        rests = busy == 0 ? rests + 1 : 0;
        if (busy == 0)
            continue;
        const int64_t cpuNs = cpuNsOf(busy);
        const int64_t waitedNs = realNs() - startNs;
        if (cpuNs - cpuAtStart.try_emplace(busy, cpuNs).first->second > kLongestWorkNs ||
            waitedNs > kLongestWaitNs) {
            threads->leaveOut(busy);
            return true;
        }
        sleepRealNs(std::clamp<int64_t>(waitedNs / 8, 50'000, 5 * kMillisecondNs));
    }
    return false;
}

} // namespace statescope::preload
