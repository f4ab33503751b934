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
/// How long it may take to notice that the game's threads have ended, or that it has closed our sockets.
constexpr int kWatchPollMs = 200;
constexpr int64_t kShutdownNs = 400'000'000;

/// The waking socket and the two listeners.
constexpr size_t kOwnSockets = 3;
static_assert(kMaxClients + kOwnSockets <= platform::kMaxSocketWaits);

struct Streamer {
    Hook* hook = nullptr;
    journal::JournalReader reader;
    platform::OwnHandle journalFile;
    platform::OwnHandle local;
    platform::OwnHandle loopback;
    platform::OwnHandle wake[2];
    uint16_t port = 0;
    base::Text<kMaxTokenSize + 1> token;
    std::atomic<bool> stopping{false};

    /// Held to change `connections`.
    SpinLock forkLock;
    /// Oldest first.
    Connection* connections[kMaxClients] = {};
    size_t connectionCount = 0;

    int64_t fastPollUntilNs = 0;
    int64_t sampleDueNs = 0;
    int64_t watchDueNs = 0;

    void openPort();
    void run();
    bool hasLostHandle() const;
    bool serve(int timeoutMs);
    int pollTimeoutMs(int64_t nowNs) const;
    void makeRoom();
    bool accept(platform::Handle listener);
    void drop(size_t index);
    void closeSockets();
};

Streamer* g_streamer = nullptr;
/// A forked child must not free what another thread may have been changing, and this is no leak.
Streamer* volatile g_parentsStreamer = nullptr;

void Streamer::openPort() {
    if (token.empty())
        return;
    const unsigned asked = port;
    loopback = platform::OwnHandle(platform::listenLoopback(port));
    base::Text<512> message;
    if (!loopback.isSet())
        message.print("Cannot listen on 127.0.0.1:%u: %s. Set STATESCOPE_LISTEN to another port.", asked,
                      platform::lastError());
    else if (asked == 0)
        message.print("Listening on 127.0.0.1:%u", unsigned{port});
    if (!message.empty())
        platform::warn(message.view());
}

void Streamer::run() {
    bool intact = true;
    while (intact && !stopping.load(std::memory_order_acquire)) {
        const int64_t nowNs = platform::monotonicNs();
        if (nowNs >= watchDueNs) {
            watchDueNs = nowNs + int64_t{kWatchPollMs} * 1'000'000;
            // The process then exits, and stopStreamer() comes back here for the clients.
            if (platform::isLastThread())
                return;
        }
        intact = serve(pollTimeoutMs(nowNs));
    }
    if (!intact)
        platform::warn("The game has closed the hook's socket, so no inspector can attach any more.");
    const int64_t deadlineNs = platform::monotonicNs() + kShutdownNs;
    while (intact && connectionCount > 0 && platform::monotonicNs() < deadlineNs)
        intact = serve(kFastPollMs);
    while (connectionCount > 0)
        drop(connectionCount - 1);
    if (const Locked held(forkLock); held)
        closeSockets();
}

bool Streamer::hasLostHandle() const {
    bool lost = false;
    for (const platform::OwnHandle* own : {&journalFile, &local, &loopback, &wake[0], &wake[1]})
        lost = lost || own->isLost();
    for (size_t i = 0; i < connectionCount; ++i)
        lost = lost || connections[i]->socket.isLost();
    return lost;
}

int Streamer::pollTimeoutMs(int64_t nowNs) const {
    for (size_t i = 0; i < connectionCount; ++i) {
        if (connections[i]->isBehind() && !connections[i]->isBlocked())
            return 0;
    }
    return connectionCount == 0 ? kWatchPollMs : nowNs < fastPollUntilNs ? kFastPollMs : kIdlePollMs;
}

/// False if the game has closed one of our handles.
bool Streamer::serve(int timeoutMs) {
    const bool shuttingDown = stopping.load(std::memory_order_acquire);
    platform::SocketWait waits[kMaxClients + kOwnSockets];
    const size_t count = connectionCount;
    for (size_t i = 0; i < count; ++i)
        waits[i] = {connections[i]->socket.get(), connections[i]->isBlocked(), false};
    size_t total = count;
    for (const platform::Handle own : {wake[0].get(), local.get(), loopback.get()}) {
        if (own != platform::kNoHandle && !shuttingDown)
            waits[total++] = {own, false, false};
    }
    if (!platform::waitForSockets(waits, total, timeoutMs) || hasLostHandle())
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
        connection->socket = platform::OwnHandle(platform::acceptClient(listener));
        if (listener == loopback.get())
            connection->token = token.view();
        accepted = connection->socket.isSet() && connectionCount < kMaxClients;
        if (accepted)
            connections[connectionCount++] = connection;
        else
            connection->socket.close();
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
        connection->socket.close();
        for (--connectionCount; index < connectionCount; ++index)
            connections[index] = connections[index + 1];
    }
    base::destroy(connection);
}

void Streamer::closeSockets() {
    for (size_t i = 0; i < connectionCount; ++i)
        connections[i]->socket.close();
    for (platform::OwnHandle* own : {&local, &loopback, &wake[0], &wake[1]})
        own->close();
}

bool makeWakingPair(platform::OwnHandle (&wake)[2]) {
    platform::Handle pair[2] = {platform::kNoHandle, platform::kNoHandle};
    const bool made = platform::makeSocketPair(pair);
    wake[0] = platform::OwnHandle(pair[0]);
    wake[1] = platform::OwnHandle(pair[1]);
    return made;
}

} // namespace

bool startStreamer(Hook& hook, const platform::OwnHandle& journalFile, platform::Handle listener, Port port) {
    Streamer* streamer = g_streamer = base::create<Streamer>();
    if (!streamer) {
        platform::closeHandle(listener);
        return false;
    }
    streamer->forkLock.showToRaceDetector();
    streamer->hook = &hook;
    streamer->journalFile = journalFile;
    streamer->local = platform::OwnHandle(listener);
    streamer->port = port.number;
    streamer->token.add(port.token);
    if (hook.clients.reserve(kMaxClients) && streamer->reader.openOwn(journalFile.get()) &&
        makeWakingPair(streamer->wake) &&
        platform::startThread([] { g_streamer->openPort(); }, [] { g_streamer->run(); }))
        return true;
    g_streamer = nullptr;
    streamer->closeSockets();
    base::destroy(streamer);
    return false;
}

void stopStreamer() {
    if (!g_streamer || g_streamer->stopping.exchange(true, std::memory_order_acq_rel))
        return;
    {
        const Locked held(g_streamer->forkLock);
        if (!held)
            return;
        if (const platform::OwnHandle& wake = g_streamer->wake[1]; wake.isSet() && !wake.isLost())
            platform::sendSome(wake.get(), "!");
    }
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
    if (!g_streamer)
        return;
    g_streamer->closeSockets();
    g_parentsStreamer = g_streamer;
    g_streamer = nullptr;
}

} // namespace statescope::hook
