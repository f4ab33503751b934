// The TCP listener on Windows. Winsock is loaded only when it is asked for, so a game need not link it.
// It must not be called under the loader's lock, so only the hook's own thread does.
#include "platform/sockets.h"

#include "base/heap.h"
#include "platform/channel_windows.h"
#include "platform/process.h"

#ifdef _WIN32

namespace statescope::platform {
namespace {

struct Winsock {
    decltype(::WSAStartup)* start;
    decltype(::WSASocketW)* open;
    decltype(::WSAEventSelect)* selectEvent;
    decltype(::accept)* accept;
    decltype(::bind)* bind;
    decltype(::closesocket)* close;
    decltype(::getsockname)* nameOf;
    decltype(::listen)* listen;
    decltype(::setsockopt)* setOption;
};

Winsock g_winsock{};

bool startWinsock() {
    const HMODULE library = LoadLibraryExW(L"ws2_32.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    Winsock& calls = g_winsock;
    if (!findFunction(library, "WSAStartup", calls.start) ||
        !findFunction(library, "WSASocketW", calls.open) ||
        !findFunction(library, "WSAEventSelect", calls.selectEvent) ||
        !findFunction(library, "accept", calls.accept) || !findFunction(library, "bind", calls.bind) ||
        !findFunction(library, "closesocket", calls.close) ||
        !findFunction(library, "getsockname", calls.nameOf) ||
        !findFunction(library, "listen", calls.listen) ||
        !findFunction(library, "setsockopt", calls.setOption))
        return false;
    WSADATA details;
    const int error = calls.start(MAKEWORD(2, 2), &details);
    SetLastError(static_cast<DWORD>(error));
    return error == 0;
}

/// To or from the network's byte order. Windows is always little-endian.
uint16_t swapBytes(uint16_t value) {
    return static_cast<uint16_t>(value << 8 | value >> 8);
}

struct TcpListener : Channel {
    SOCKET socket = INVALID_SOCKET;
    /// Accepted, but not yet handed over.
    SOCKET arrived = INVALID_SOCKET;
};

bool hasTcpClient(Channel& channel) {
    auto& listener = static_cast<TcpListener&>(channel);
    // Even an accept that fails arms the event again.
    if (listener.arrived == INVALID_SOCKET)
        listener.arrived = g_winsock.accept(listener.socket, nullptr, nullptr);
    return listener.arrived != INVALID_SOCKET;
}

/// The last thread of a process holds the loader's lock, and leaves the closing to the system.
void closeSocket(SOCKET socket) {
    if (socket != INVALID_SOCKET && !otherThreadsAreGone())
        g_winsock.close(socket);
}

void closeTcpSocket(HANDLE socket) {
    closeSocket(reinterpret_cast<SOCKET>(socket));
}

Handle acceptTcpClient(Channel& channel) {
    auto& listener = static_cast<TcpListener&>(channel);
    if (!hasTcpClient(listener))
        return kNoHandle;
    const SOCKET client = listener.arrived;
    listener.arrived = INVALID_SOCKET;
    g_winsock.selectEvent(client, nullptr, 0);
    const BOOL on = TRUE;
    g_winsock.setOption(client, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
    auto* file = reinterpret_cast<HANDLE>(client); // NOLINT(performance-no-int-to-ptr)
    SetHandleInformation(file, HANDLE_FLAG_INHERIT, 0);
    return makeStream(file, closeTcpSocket);
}

void closeTcpListener(Channel& channel) {
    auto& listener = static_cast<TcpListener&>(channel);
    closeSocket(listener.arrived);
    closeSocket(listener.socket);
    base::destroy(&listener);
}

constexpr Channel::Kind kTcpListener{hasTcpClient, acceptTcpClient, closeTcpListener};

} // namespace

Handle listenLoopback(uint16_t& port) {
    TcpListener* listener = channelEvent() && startWinsock() ? base::create<TcpListener>() : nullptr;
    if (!listener)
        return kNoHandle;
    listener->kind = &kTcpListener;
    listener->socket = g_winsock.open(AF_INET, SOCK_STREAM, IPPROTO_TCP, nullptr, 0,
                                      WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = swapBytes(port);
    address.sin_addr.S_un.S_un_b = {127, 0, 0, 1};
    auto* general = reinterpret_cast<sockaddr*>(&address);
    int size = sizeof address;
    // No SO_REUSEADDR, which here would let two games share a port, and no SO_EXCLUSIVEADDRUSE, which would
    // keep a restarted game from having its port again.
    if (listener->socket == INVALID_SOCKET || g_winsock.bind(listener->socket, general, size) != 0 ||
        g_winsock.listen(listener->socket, SOMAXCONN) != 0 ||
        g_winsock.nameOf(listener->socket, general, &size) != 0 ||
        g_winsock.selectEvent(listener->socket, channelEvent(), FD_ACCEPT) != 0) {
        closeHandle(listener->handle());
        return kNoHandle;
    }
    port = swapBytes(address.sin_port);
    return listener->handle();
}

} // namespace statescope::platform

#endif
