/* Reads keys from and draws on a POSIX terminal. */
#define _POSIX_C_SOURCE 200809L

#include "game.h"

#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { WIDTH = 2 * COLUMNS };

static char picture[ROWS][WIDTH], shown[ROWS][WIDTH];
static struct termios saved_modes;
static int modes_changed, drawing;
static volatile sig_atomic_t stop_asked;

static void close_terminal(void) {
    if (modes_changed)
        tcsetattr(STDIN_FILENO, TCSANOW, &saved_modes);
    if (drawing)
        fputs("\033[?25h\033[?1049l", stdout);
}

static void ask_to_stop(int signal_number) {
    (void)signal_number;
    stop_asked = 1;
}

void open_terminal(int draw) {
    /* A background job that changed the modes would be stopped. */
    if (tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &saved_modes) == 0) {
        struct termios modes = saved_modes;
        modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        modes_changed = tcsetattr(STDIN_FILENO, TCSANOW, &modes) == 0;
    }
    drawing = draw && isatty(STDOUT_FILENO);
    if (drawing)
        fputs("\033[?1049h\033[?25l", stdout);
    atexit(close_terminal);
    signal(SIGINT, ask_to_stop);
    signal(SIGTERM, ask_to_stop);
}

int interrupted(void) {
    return stop_asked;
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
