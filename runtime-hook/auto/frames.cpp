#include "auto/frames.h"

#include "auto/hook_link.h"
#include "auto/input/paused_input.h"
#include "auto/input/replayable_input.h"
#include "auto/photographer.h"
#include "auto/shared/orders.h"
#include "auto/states/state_finder.h"
#include "auto/system/files.h"
#include "auto/system/modules.h"
#include "auto/time/game_clock.h"
#include "auto/time/random_calls.h"
#include "auto/time/threads.h"
#include "auto/windows/sdl.h"
#include "auto/windows/x11.h"

#include <cerrno>
#include <cstring>
#include <memory>
#include <pthread.h>
#include <unistd.h>
#include <utility>

namespace statescope::preload {
namespace {

/// For how long a game that swaps must only poll before each poll counts as a frame.
constexpr int64_t kLongestSwapWaitNs = 100 * kMillisecondNs;
/// For how long the thread that ends frames must have ended none before another takes over.
constexpr int64_t kLongestSilenceNs = kSecondNs;
constexpr int64_t kFramesBetweenLooks = 4;
/// While no states are found, the picture is all that there is to see, so it is taken again after input.
constexpr int64_t kFramesUntilRenewal = 120;
/// A game draws things at its start that it keeps, and the last frames before a handover are seen.
constexpr int64_t kFramesAlwaysDrawn = 3;

constinit std::atomic<bool> g_isDrawing{true};

bool isThisThread(const std::atomic<pthread_t>& thread) {
    return pthread_equal(thread.load(std::memory_order_relaxed), pthread_self()) != 0;
}

/// The game must find errno as it left it.
class Visit : Inside {
public:
    Visit() = default;
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { errno = m_error; }

private:
    int m_error = errno;
};

class Frames {
public:
    ReplayableInput* startSdlGame() {
        std::call_once(m_sdlStart, [this] {
            const std::string bytes = readFile(launcherPath(kPlayingFile));
            if (bytes.size() != sizeof m_playing)
                return;
            std::memcpy(&m_playing, bytes.data(), sizeof m_playing);
            if (!(m_replayable = ReplayableInput::open(m_playing.lastScriptedFrame)))
                return;
            makeRandomRepeatable(m_playing.start.seed);
            makeClockRepeatable(m_playing.start);
            setPaced(!isFast());
        });
        return m_replayable;
    }

    void swap(const Camera& camera, const std::function<void()>& swap, Skipping skipping) {
        const std::unique_lock lock = claimLoop();
        const bool endsFrame = lock && isOursToEnd();
        if (endsFrame)
            readStates();
        if (const hook::Host* host = startedHook(); host && g_isDrawing)
            m_photographer.take(*host, camera);
        if (g_isDrawing || skipping == Skipping::Never)
            swap();
        if (endsFrame)
            runNextFrame();
        if (lock) {
            m_swapNs = peekGameClock(CLOCK_MONOTONIC);
            m_pollsSinceSwap = 0;
        }
    }

    void beginPolling() {
        notePumping();
        const std::unique_lock lock = claimLoop();
        if (!lock)
            return;
        m_hasPolledSinceUpdate = true;
        if (m_swapNs == 0 ||
            (++m_pollsSinceSwap > 1 && peekGameClock(CLOCK_MONOTONIC) - m_swapNs > kLongestSwapWaitNs))
            endSoftwareFrame();
    }

    void noteSoftwareUpdate() {
        if (const std::unique_lock lock = claimLoop(); lock && !std::exchange(m_hasPolledSinceUpdate, false))
            endSoftwareFrame();
    }

    void notePumping() { m_pollingThread.store(pthread_self(), std::memory_order_relaxed); }

    void noteInput(const std::string& label) {
        m_hadInput = true;
        if (const hook::Host* host = startedHook())
            host->input(label.c_str());
    }

    void tickForGame() {
        const std::lock_guard lock(m_loopMutex);
        m_gameTicks = true;
        start();
        readStates();
        if (isThisThread(m_pollingThread))
            m_photographer.take(*m_host, readSoftwareScreen);
        runNextFrame();
    }

    void idle(bool stopped) {
        const bool usesSdl = isThisThread(m_pollingThread);
        if (!stopped) {
            m_idleRounds = 0;
            if (usesSdl)
                m_pausedInput.release();
            return resumeGameClock();
        }
        pauseGameClock();
        // Before the hook has started, the launcher may still have commands to give.
        if ((usesSdl ? m_pausedInput.gather() : answerPings()) && m_hasStarted)
            m_host->resume();
        // A stepped game is usually wanted again at once.
        constexpr int kEagerRounds = 100;
        sleepRealNs(++m_idleRounds < kEagerRounds ? kMillisecondNs / 2 : 8 * kMillisecondNs);
    }

private:
    /// Locked only for the thread whose loop is the game's.
    std::unique_lock<std::recursive_mutex> claimLoop() {
        std::unique_lock lock(m_loopMutex, std::try_to_lock);
        if (!lock)
            return lock;
        const int64_t nowNs = realNs(CLOCK_MONOTONIC_COARSE);
        if (m_loopNs != 0 && !isThisThread(m_loopThread) && nowNs - m_loopNs < kLongestSilenceNs)
            return {};
        m_loopThread = pthread_self();
        m_loopNs = nowNs;
        return lock;
    }

    /// A game that has hook calls gets one frame in which to show that it ticks.
    bool isOursToEnd() {
        if (m_gameTicks || !findHook())
            return false;
        if (isGamesOwnHook() && !std::exchange(m_hasWaitedForTick, true))
            return false;
        start();
        return true;
    }

    void start() {
        if (m_hasStarted)
            return;
        m_host = startedHook();
        m_hasStarted = true;
        hideFromChildren();
        m_host->holdClock(true);
        pauseGameClock();
        m_finder = std::make_unique<StateFinder>(*m_host, ordersOf(readFile(launcherPath(kOrdersFile))),
                                                 isGamesOwnHook(), isClockRepeatable());
        resumeGameClock();
        m_host->holdClock(false);
        if (!m_replayable && access(launcherPath(kPlayingFile).c_str(), F_OK) == 0)
            m_host->note(
                "This run cannot be replayed: input is recorded only for a game that loads SDL 1.2 or 2.");
    }

    void endSoftwareFrame() {
        if (!isOursToEnd())
            return;
        readStates();
        m_photographer.take(*m_host, readSoftwareScreen);
        runNextFrame();
    }

    void readStates() {
        const bool hadInput = m_hadInput.exchange(false);
        const bool changed = m_finder->update(m_frame, hadInput);
        if (hadInput && m_renewalFrame < m_frame)
            m_renewalFrame = m_frame + kFramesUntilRenewal;
        const bool renews = m_frame == m_renewalFrame && m_finder->hasFoundNothing();
        if (m_playing.picturesOnRequest && m_replayable && !m_replayable->wantsPictures())
            m_photographer.lookAway();
        else if (changed || renews || m_frame % kFramesBetweenLooks == 0)
            m_photographer.look(*m_host, renews);
    }

    void runNextFrame() {
        if (isThisThread(m_pollingThread))
            m_pausedInput.endFrame();
        if (m_replayable)
            endReplayableFrame();
        while (!m_host->tick())
            idle(true);
        if (m_idleRounds > 0)
            idle(false);
        ++m_frame;
        m_loopNs = realNs(CLOCK_MONOTONIC_COARSE);
        updateGameCode();
        if (!m_replayable)
            return;
        m_replayable->beginFrame(m_frame);
        setPaced(!isFast());
        g_isDrawing = !isFast() || (m_frame <= kFramesAlwaysDrawn && !m_playing.picturesOnRequest) ||
                      m_frame > m_playing.lastScriptedFrame - kFramesAlwaysDrawn || m_photographer.isDue();
    }

    void endReplayableFrame() {
        endClockFrame();
        if (waitForOtherThreads())
            m_host->note("One of the game's threads never rests, so a replay may part from this run.");
        if (m_replayable->hasFailed() && !std::exchange(m_hasToldFailure, true))
            m_host->note("The input could not be written, so this run cannot be replayed beyond that point.");
    }

    bool isFast() const { return m_playing.fast && m_frame <= m_playing.lastScriptedFrame; }

    std::once_flag m_sdlStart;
    Playing m_playing{};
    ReplayableInput* m_replayable = nullptr;
    Photographer m_photographer;
    std::atomic<bool> m_hadInput{false};
    std::atomic<bool> m_hasStarted{false};
    std::atomic<int> m_idleRounds{0};
    std::atomic<pthread_t> m_pollingThread{};
    /// That thread's alone.
    PausedInput m_pausedInput;

    /// Guards all that follows.
    std::recursive_mutex m_loopMutex;
    std::atomic<pthread_t> m_loopThread{};
    int64_t m_loopNs = 0;
    const hook::Host* m_host = nullptr;
    std::unique_ptr<StateFinder> m_finder;
    int64_t m_frame = 0;
    int64_t m_renewalFrame = -1;
    bool m_gameTicks = false;
    bool m_hasWaitedForTick = false;
    /// By the game's clock; 0 if it has never swapped.
    int64_t m_swapNs = 0;
    int64_t m_pollsSinceSwap = 0;
    bool m_hasPolledSinceUpdate = false;
    bool m_hasToldFailure = false;
};

/// Never destroyed: the game may draw until its last instruction.
Frames& frames() {
    static Frames* const instance = new Frames;
    return *instance;
}

/// A replayable game's clock must be repeatable before its own constructors read it. A wrapper script's shell
/// has no SDL, and is left alone.
__attribute__((constructor)) void load() {
    if (!isWanted())
        return;
    const Visit visit;
    pthread_atfork(nullptr, nullptr, stopWatching);
    if (access(launcherPath(kPlayingFile).c_str(), F_OK) == 0 &&
        (sdlVersion() == Sdl::One || sdlVersion() == Sdl::Two))
        frames().startSdlGame();
}

} // namespace

void swapFrame(const Camera& camera, const std::function<void()>& swap, Skipping skipping) {
    const Visit visit;
    frames().swap(camera, swap, skipping);
}

void beginPolling() {
    const Visit visit;
    frames().beginPolling();
}

void notePumping() {
    frames().notePumping();
}

void noteSoftwareUpdate() {
    const Visit visit;
    frames().noteSoftwareUpdate();
}

void noteInput(const std::string& label) {
    frames().noteInput(label);
}

bool isDrawing() {
    return g_isDrawing.load(std::memory_order_relaxed);
}

ReplayableInput* startSdlGame() {
    return frames().startSdlGame();
}

} // namespace statescope::preload

STAND_IN const statescope::hook::Guest* statescope_guest_(const statescope::hook::Host* host) {
    using namespace statescope::preload;
    const auto tick = [] {
        const Visit visit;
        frames().tickForGame();
    };
    const auto idle = [](bool stopped) {
        const Visit visit;
        frames().idle(stopped);
    };
    static const statescope::hook::Guest guest{readRealClock, sleepReally,
                                               isClockRepeatable() ? repeatableNs : nullptr, tick, idle};
    return isWanted() ? welcomeHook(host, guest) : nullptr;
}
