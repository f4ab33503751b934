#include "auto/windows/x11.h"

#include "auto/system/lookup.h"

#include <pthread.h>

using Atom = unsigned long;

/// An XEvent, as far as it is an XClientMessageEvent.
struct ClientMessage {
    int type;
    unsigned long serial;
    int wasSent;
    void* display;
    unsigned long window;
    Atom messageType;
    int format;
    Atom data[17];
};

STAND_IN Atom XInternAtom(void* display, const char* name, int onlyIfExists);
STAND_IN int XCloseDisplay(void* display);
extern "C" {
int XCheckIfEvent(void* display, ClientMessage* event, int (*matches)(void*, ClientMessage*, char*),
                  char* user);
int XSendEvent(void* display, unsigned long window, int propagate, long mask, ClientMessage* event);
unsigned long XDefaultRootWindow(void* display);
int XFlush(void* display);
}

namespace statescope::preload {
namespace {

constinit RealFunction g_internAtom("XInternAtom");
constinit RealFunction g_closeDisplay("XCloseDisplay");

/// The connection that has asked for the window manager's messages. Xlib is not safe for other threads.
constinit std::atomic<void*> g_display{nullptr};
constinit std::atomic<pthread_t> g_thread{};
constinit Atom g_ping = 0;
constinit Atom g_delete = 0;
/// That of the last request to close that was told of.
constinit unsigned long g_deleteTime = 0;

int isPing(void*, ClientMessage* event, char* closes) {
    constexpr int kClientMessage = 33;
    if (event->type != kClientMessage || event->data[0] == 0)
        return 0;
    if (event->data[0] == g_delete && event->data[1] + 1 != g_deleteTime) {
        g_deleteTime = event->data[1] + 1;
        *closes = 1;
    }
    return event->data[0] == g_ping;
}

} // namespace

void* substituteX11(std::string_view name, void* found) {
    const bool interns = name == g_internAtom.name();
    if (!interns && name != g_closeDisplay.name())
        return found;
    (interns ? g_internAtom : g_closeDisplay).set(found);
    return interns ? reinterpret_cast<void*>(XInternAtom) : reinterpret_cast<void*>(XCloseDisplay);
}

bool answerPings() {
    constexpr long kToWindowManager = 1L << 19 | 1L << 20;
    void* display = g_display;
    if (!display || pthread_equal(g_thread, pthread_self()) == 0)
        return false;
    char closes = 0;
    for (ClientMessage ping{}; REAL(XCheckIfEvent)(display, &ping, isPing, &closes) != 0;) {
        ping.window = REAL(XDefaultRootWindow)(display);
        REAL(XSendEvent)(display, ping.window, 0, kToWindowManager, &ping);
        REAL(XFlush)(display);
    }
    return closes != 0;
}

} // namespace statescope::preload

using namespace statescope::preload;

Atom XInternAtom(void* display, const char* name, int onlyIfExists) {
    const Atom atom =
        reinterpret_cast<decltype(&XInternAtom)>(g_internAtom.address())(display, name, onlyIfExists);
    const std::string_view text = name ? name : "";
    if (text == "_NET_WM_PING" || text == "WM_DELETE_WINDOW") {
        (text == "_NET_WM_PING" ? g_ping : g_delete) = atom;
        g_thread = pthread_self();
        g_display = display;
    }
    return atom;
}

int XCloseDisplay(void* display) {
    void* known = display;
    g_display.compare_exchange_strong(known, nullptr);
    return reinterpret_cast<decltype(&XCloseDisplay)>(g_closeDisplay.address())(display);
}
