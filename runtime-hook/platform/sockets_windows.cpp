// Sending, receiving and waiting on Windows, for named pipes and TCP alike.
#include "platform/sockets.h"

#include "base/heap.h"
#include "platform/channel_windows.h"
#include "platform/process.h"

#ifdef _WIN32

#include <atomic>

namespace statescope::platform {
namespace {

HANDLE g_channelEvent = nullptr;
std::atomic<bool> g_waitingForChannels{false};

Channel& channelOf(Handle handle) {
    return *reinterpret_cast<Channel*>(handle - kChannelTag); // NOLINT(performance-no-int-to-ptr)
}

struct Stream : Channel {
    HANDLE file;
    void (*closeFile)(HANDLE);
    bool over;
    Transfer reading;
    Transfer writing;
    DWORD received;
    DWORD taken;
    char in[4096];
    char out[256 * 1024];

    bool fill();
    ptrdiff_t send(std::string_view bytes);
};

/// Keeps a read under way. True if bytes have come, or the connection is over.
bool Stream::fill() {
    while (!over && taken == received) {
        if (!reading.begun && !reading.began(ReadFile(file, in, sizeof in, nullptr, reading.prepare()))) {
            over = true;
            break;
        }
        if (reading.isUnderWay())
            return false;
        reading.begun = false;
        taken = 0;
        if (GetOverlappedResult(file, &reading.overlapped, &received, FALSE)) {
            over = received == 0;
        } else {
            received = 0;
            // A thread's calls are cancelled when it ends.
            over = GetLastError() != ERROR_OPERATION_ABORTED;
        }
    }
    return true;
}

/// Bytes count as sent only once their write is complete, so that closing never cuts them off.
ptrdiff_t Stream::send(std::string_view bytes) {
    if (!writing.begun) {
        const std::string_view part = base::firstBytes(bytes, sizeof out);
        if (part.empty())
            return 0;
        std::memcpy(out, part.data(), part.size());
        if (!writing.began(WriteFile(file, out, static_cast<DWORD>(part.size()), nullptr, writing.prepare())))
            return -1;
    }
    if (writing.isUnderWay())
        return 0;
    writing.begun = false;
    DWORD sent = 0;
    return GetOverlappedResult(file, &writing.overlapped, &sent, FALSE) ? static_cast<ptrdiff_t>(sent) : -1;
}

void closeStream(Channel& channel) {
    auto& stream = static_cast<Stream&>(channel);
    const bool readEnded = abandon(stream.file, stream.reading);
    const bool writeEnded = abandon(stream.file, stream.writing);
    stream.closeFile(stream.file);
    if (readEnded && writeEnded)
        base::destroy(&stream);
}

constexpr Channel::Kind kStream{[](Channel& channel) { return static_cast<Stream&>(channel).fill(); },
                                nullptr, closeStream};

/// Both ends of a socket pair. It carries no bytes, only the fact that some were sent.
struct WakeChannel : Channel {
    std::atomic<bool> signalled;
    int ends;
};

void closeWakeChannel(Channel& channel) {
    auto& wake = static_cast<WakeChannel&>(channel);
    if (--wake.ends == 0)
        base::destroy(&wake);
}

constexpr Channel::Kind kWakeChannel{
    [](Channel& channel) { return static_cast<WakeChannel&>(channel).signalled.load(); }, nullptr,
    closeWakeChannel};

bool markReady(SocketWait* waits, size_t count) {
    bool any = false;
    // Beginning a call resets the event. The second pass therefore finds what ended during the first.
    for (int look = 0; look < 2 && !any; ++look) {
        for (size_t i = 0; i < count; ++i) {
            Channel& channel = channelOf(waits[i].socket);
            waits[i].readable = channel.kind->isReadable(channel);
            any = any || waits[i].readable ||
                  (waits[i].toSend && channel.kind == &kStream &&
                   !static_cast<Stream&>(channel).writing.isUnderWay());
        }
    }
    return any;
}

} // namespace

OVERLAPPED* Transfer::prepare() {
    overlapped = {};
    overlapped.hEvent = g_channelEvent;
    return &overlapped;
}

bool Transfer::began(BOOL result) {
    begun = result || GetLastError() == ERROR_IO_PENDING;
    return begun;
}

bool Transfer::isUnderWay() const {
    const volatile ULONG_PTR& status = overlapped.Internal;
    return begun && static_cast<DWORD>(status) == STATUS_PENDING;
}

HANDLE channelEvent() {
    if (!g_channelEvent)
        g_channelEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    return g_channelEvent;
}

Handle makeStream(HANDLE file, void (*closeFile)(HANDLE)) {
    Stream* stream = channelEvent() ? base::create<Stream>() : nullptr;
    if (!stream) {
        closeFile(file);
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return kNoHandle;
    }
    stream->kind = &kStream;
    stream->file = file;
    stream->closeFile = closeFile;
    return stream->handle();
}

bool abandon(HANDLE file, Transfer& transfer) {
    if (transfer.isUnderWay())
        CancelIoEx(file, &transfer.overlapped);
    for (int tries = otherThreadsAreGone() ? 0 : 20; tries > 0 && transfer.isUnderWay(); --tries)
        Sleep(1);
    return !transfer.isUnderWay();
}

bool isWaitingForChannels() {
    return g_waitingForChannels.load();
}

void closeChannel(Handle handle) {
    Channel& channel = channelOf(handle);
    channel.kind->close(channel);
}

Handle acceptClient(Handle listener) {
    Channel& channel = channelOf(listener);
    return channel.kind->accept(channel);
}

ptrdiff_t sendSome(Handle socket, std::string_view bytes) {
    Channel& channel = channelOf(socket);
    if (channel.kind == &kStream)
        return static_cast<Stream&>(channel).send(bytes);
    static_cast<WakeChannel&>(channel).signalled.store(true);
    return SetEvent(g_channelEvent) ? static_cast<ptrdiff_t>(bytes.size()) : -1;
}

ptrdiff_t receiveSome(Handle socket, char* out, size_t size) {
    Channel& channel = channelOf(socket);
    if (channel.kind != &kStream)
        return 0;
    auto& stream = static_cast<Stream&>(channel);
    if (!stream.fill())
        return 0;
    if (stream.taken == stream.received)
        return -1;
    const std::string_view part =
        base::firstBytes({stream.in + stream.taken, stream.received - stream.taken}, size);
    std::memcpy(out, part.data(), part.size());
    stream.taken += static_cast<DWORD>(part.size());
    return static_cast<ptrdiff_t>(part.size());
}

bool makeSocketPair(Handle (&pair)[2]) {
    WakeChannel* wake = channelEvent() ? base::create<WakeChannel>() : nullptr;
    if (!wake)
        return false;
    wake->kind = &kWakeChannel;
    wake->ends = 2;
    pair[0] = pair[1] = wake->handle();
    return true;
}

bool waitForSockets(SocketWait* waits, size_t count, int timeoutMs) {
    ResetEvent(g_channelEvent);
    if (markReady(waits, count) || timeoutMs == 0)
        return true;
    g_waitingForChannels.store(true);
    const DWORD result =
        WaitForSingleObject(g_channelEvent, timeoutMs < 0 ? INFINITE : static_cast<DWORD>(timeoutMs));
    g_waitingForChannels.store(false);
    if (result == WAIT_OBJECT_0)
        markReady(waits, count);
    return result != WAIT_FAILED;
}

} // namespace statescope::platform

#endif
