/* Reads keys from and draws on a POSIX terminal or a Windows console. */
#define _POSIX_C_SOURCE 200809L

#include "game.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <conio.h>
#include <windows.h>
#else
#include <poll.h>
#include <termios.h>
#include <unistd.h>
#endif

enum { WIDTH = 2 * COLUMNS };

static char picture[ROWS][WIDTH], shown[ROWS][WIDTH];
static int modes_changed, drawing;
static volatile sig_atomic_t stop_asked;

#ifdef _WIN32

static DWORD saved_modes;

/* Returns whether stdout understands escape sequences. */
static int change_modes(void) {
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    modes_changed = GetConsoleMode(console, &saved_modes) &&
                    SetConsoleMode(console, saved_modes | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    return modes_changed;
}

static void restore_modes(void) {
    SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), saved_modes);
}

int read_key(void) {
    const int key = _kbhit() ? _getch() : NO_KEY;
    if (key != 0xE0)
        return tolower(key);
    const int arrow = _getch();
    return arrow == 'H' ? 'w' : arrow == 'P' ? 's' : arrow == 'M' ? 'd' : arrow == 'K' ? 'a' : NO_KEY;
}

void sleep_ms(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

#else

static struct termios saved_modes;

/* Returns whether stdout understands escape sequences. */
static int change_modes(void) {
    /* A background job that changed the modes would be stopped. */
    if (tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &saved_modes) == 0) {
        struct termios modes = saved_modes;
        modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        modes_changed = tcsetattr(STDIN_FILENO, TCSANOW, &modes) == 0;
    }
    return isatty(STDOUT_FILENO);
}

static void restore_modes(void) {
    tcsetattr(STDIN_FILENO, TCSANOW, &saved_modes);
}

static int read_byte(void) {
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    unsigned char byte = 0;
    return poll(&input, 1, 0) == 1 && read(STDIN_FILENO, &byte, 1) == 1 ? byte : NO_KEY;
}

int read_key(void) {
    const int key = read_byte();
    if (key != '\033')
        return tolower(key);
    const int arrow = read_byte() == NO_KEY ? NO_KEY : read_byte();
    return arrow >= 'A' && arrow <= 'D' ? "wsda"[arrow - 'A'] : NO_KEY;
}

void sleep_ms(int milliseconds) {
    poll(NULL, 0, milliseconds);
}

#endif

static void close_terminal(void) {
    if (drawing)
        fputs("\033[?25h\033[?1049l", stdout);
    fflush(stdout);
    if (modes_changed)
        restore_modes();
}

static void ask_to_stop(int signal_number) {
    (void)signal_number;
    stop_asked = 1;
}

void open_terminal(int draw) {
    drawing = change_modes() && draw;
    if (drawing)
        fputs("\033[?1049h\033[?25l", stdout);
    atexit(close_terminal);
    signal(SIGINT, ask_to_stop);
    signal(SIGTERM, ask_to_stop);
}

int interrupted(void) {
    return stop_asked;
}

void put_cell(int x, int y, const char* two_characters) {
    memcpy(&picture[y][2 * x], two_characters, 2);
}

void put_centred(int y, const char* text) {
    char* next = picture[y] + (WIDTH - strlen(text)) / 2;
    while (*text)
        *next++ = *text++;
}

void show_picture(void) {
    for (int y = 0; drawing && y < ROWS; ++y) {
        if (memcmp(shown[y], picture[y], WIDTH) != 0)
            printf("\033[%d;1H%.*s", y + 1, WIDTH, picture[y]);
    }
    memcpy(shown, picture, sizeof shown);
    fflush(stdout);
}
