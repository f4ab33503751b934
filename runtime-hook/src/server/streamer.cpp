// The streamer's loop. It polls the journal, because waking it would cost the game a system call.
#include "src/server/streamer.h"

#include "base/heap.h"
#include "platform/sockets.h"
#include "src/control/recipes.h"
#include "src/server/commands.h"
#include "src/server/connection.h"

namespace statescope::hook {
namespace {

constexpr int kIdlePollMs = 8;
/// Just after a command, when someone is likely to be waiting for the answer.
constexpr int kFastPollMs = 1;
constexpr int64_t kFastPollPeriodNs = 50'000'000;
constexpr int64_t kSamplePeriodNs = 250'000'000;
constexpr int64_t kShutdownNs = 400'000'000;

/// The waking socket and the two listeners.
constexpr size_t kOwnSockets = 3;
static_assert(kMaxClients + kOwnSockets <= platform::kMaxSocketWaits);

struct Streamer {
    Hook* hook = nullptr;
    journal::JournalReader reader;
    Listeners listeners;
    platform::Handle wake[2] = {platform::kNoHandle, platform::kNoHandle};
    std::atomic<bool> stopping{false};

    /// Held to change `connections`.
    SpinLock forkLock;
    /// Oldest first.
    Connection* connections[kMaxClients] = {};
    size_t connectionCount = 0;

    int64_t fastPollUntilNs = 0;
    int64_t sampleDueNs = 0;

    void run();
    bool serve(int timeoutMs);
    int pollTimeoutMs(int64_t nowNs) const;
    void makeRoom();
    bool accept(platform::Handle listener);
    void drop(size_t index);
    void closeSockets();
};

Streamer* g_streamer = nullptr;

void Streamer::run() {
    while (!stopping.load(std::memory_order_acquire)) {
        if (serve(pollTimeoutMs(platform::monotonicNs())))
            continue;
        // The handles may be the game's own by now, so they are neither used nor closed.
        platform::warn("The game has closed the hook's socket, so no inspector can attach any more.");
        const Locked held(forkLock);
        listeners.local = listeners.loopback = wake[0] = wake[1] = platform::kNoHandle;
        for (size_t i = 0; i < connectionCount; ++i)
            connections[i]->socket = platform::kNoHandle;
        break;
    }
    const int64_t deadlineNs = platform::monotonicNs() + kShutdownNs;
    while (connectionCount > 0 && wake[0] != platform::kNoHandle && platform::monotonicNs() < deadlineNs &&
           serve(kFastPollMs)) {
    }
    while (connectionCount > 0)
        drop(connectionCount - 1);
}

int Streamer::pollTimeoutMs(int64_t nowNs) const {
    for (size_t i = 0; i < connectionCount; ++i) {
        if (connections[i]->isBehind() && !connections[i]->isBlocked())
            return 0;
    }
    return connectionCount == 0 ? -1 : nowNs < fastPollUntilNs ? kFastPollMs : kIdlePollMs;
}

/// False if the game has closed one of our handles.
bool Streamer::serve(int timeoutMs) {
    const bool shuttingDown = stopping.load(std::memory_order_acquire);
    platform::SocketWait waits[kMaxClients + kOwnSockets];
    const size_t count = connectionCount;
    for (size_t i = 0; i < count; ++i)
        waits[i] = {connections[i]->socket, connections[i]->isBlocked(), false};
    size_t total = count;
    for (const platform::Handle own : {wake[0], listeners.local, listeners.loopback}) {
        if (own != platform::kNoHandle && !shuttingDown)
            waits[total++] = {own, false, false};
    }
    if (!platform::waitForSockets(waits, total, timeoutMs))
        return false;

    const int64_t nowNs = platform::monotonicNs();
    if (count > 0 && nowNs >= sampleDueNs) {
        sampleDueNs = nowNs + kSamplePeriodNs;
        const Locked locked(hook->lock);
        hook->dispatch.beginSampleRound();
        expireJobs(*hook);
    }
    for (size_t i = count; i-- > 0;) {
        Connection& connection = *connections[i];
        if (waits[i].readable)
            fastPollUntilNs = nowNs + kFastPollPeriodNs;
        if ((waits[i].readable && !connection.receive(*hook, reader)) ||
            !connection.send(*hook, reader, nowNs) || (shuttingDown && connection.isFinished()))
            drop(i);
    }
    for (size_t i = count + 1; i < total; ++i) {
        // If the game has run out of descriptors, the listener stays ready and accepting keeps failing.
        if (waits[i].readable && !accept(waits[i].socket))
            platform::sleepUs(kIdlePollMs * 1000);
    }
    return shuttingDown || !waits[count].readable || stopping.load(std::memory_order_acquire);
}

/// Connections that never say hello must not keep out those that do.
void Streamer::makeRoom() {
    size_t ungreeted = 0;
    size_t oldest = 0;
    for (size_t i = connectionCount; i-- > 0;) {
        if (!connections[i]->isGreeted()) {
            ++ungreeted;
            oldest = i;
        }
    }
    if (ungreeted >= kMaxUngreeted || (ungreeted > 0 && connectionCount == kMaxClients))
        drop(oldest);
}

bool Streamer::accept(platform::Handle listener) {
    makeRoom();
    // Nothing is allocated while forkLock is held: an allocator's own fork handler may have locked it.
    auto* connection = base::create<Connection>();
    bool accepted = false;
    if (connection) {
        const Locked held(forkLock);
        connection->socket = platform::acceptClient(listener);
        if (listener == listeners.loopback)
            connection->token = listeners.token.view();
        accepted = connection->socket != platform::kNoHandle && connectionCount < kMaxClients;
        if (accepted)
            connections[connectionCount++] = connection;
        else
            platform::closeHandle(connection->socket);
    }
    if (!accepted) {
        base::destroy(connection);
        return false;
    }
    const Locked locked(hook->lock);
    return hook->clients.add(connection->client);
}

void Streamer::drop(size_t index) {
    Connection* connection = connections[index];
    if (const Locked locked(hook->lock); locked)
        removeClient(*hook, connection->client);
    if (const Locked held(forkLock); held) {
        platform::closeHandle(connection->socket);
        for (--connectionCount; index < connectionCount; ++index)
            connections[index] = connections[index + 1];
    }
    base::destroy(connection);
}

void Streamer::closeSockets() {
    for (size_t i = 0; i < connectionCount; ++i)
        platform::closeHandle(connections[i]->socket);
    for (const platform::Handle handle : {listeners.local, listeners.loopback, wake[0], wake[1]})
        platform::closeHandle(handle);
    connectionCount = 0;
    listeners.local = listeners.loopback = wake[0] = wake[1] = platform::kNoHandle;
}

} // namespace

bool startStreamer(Hook& hook, platform::Handle journalFile, const Listeners& listeners) {
    Streamer* streamer = g_streamer = base::create<Streamer>();
    if (!streamer) {
        platform::closeHandle(listeners.local);
        platform::closeHandle(listeners.loopback);
        return false;
    }
    streamer->hook = &hook;
    streamer->listeners = listeners;
    if (hook.clients.reserve(kMaxClients) && streamer->reader.openOwn(journalFile) &&
        platform::makeSocketPair(streamer->wake) && platform::startThread([] { g_streamer->run(); }))
        return true;
    g_streamer = nullptr;
    streamer->closeSockets();
    base::destroy(streamer);
    return false;
}

void stopStreamer() {
    if (!g_streamer || g_streamer->stopping.exchange(true, std::memory_order_acq_rel))
        return;
    bool woken = false;
    if (const Locked held(g_streamer->forkLock); held)
        woken =
            g_streamer->wake[1] == platform::kNoHandle || platform::sendSome(g_streamer->wake[1], "!") > 0;
    if (!woken)
        return;
    platform::joinThread();
    const Locked held(g_streamer->forkLock);
    g_streamer->closeSockets();
}

void holdStreamerForFork() {
    if (g_streamer)
        g_streamer->forkLock.lock();
}

void releaseStreamerAfterFork() {
    if (g_streamer)
        g_streamer->forkLock.unlock();
}

void closeStreamerInChild() {
    if (g_streamer)
        g_streamer->closeSockets();
    g_streamer = nullptr;
}

} // namespace statescope::hook
