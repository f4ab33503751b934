/* Asks a window whether it is alive, as a window manager does, and ends once it has answered.
 *
 * Usage: ping WINDOW */
#include <X11/Xlib.h>

#include <stdlib.h>

int main(int argc, char** argv) {
    Display* display = XOpenDisplay(NULL);
    XEvent event = {ClientMessage};
    if (!display || argc != 2)
        return 2;
    XSelectInput(display, DefaultRootWindow(display), SubstructureNotifyMask);
    event.xclient.window = strtoul(argv[1], NULL, 10);
    event.xclient.message_type = XInternAtom(display, "WM_PROTOCOLS", False);
    event.xclient.format = 32;
    event.xclient.data.l[0] = (long)XInternAtom(display, "_NET_WM_PING", False);
    XSendEvent(display, event.xclient.window, False, NoEventMask, &event);
    do {
        XNextEvent(display, &event);
    } while (event.type != ClientMessage);
    return 0;
}
