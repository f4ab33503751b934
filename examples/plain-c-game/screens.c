/* Snake's screens: Title, Help, Play, Pause and GameOver. They know nothing of the hook. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_PER_STEP = 4 };

typedef struct cell {
    int x, y;
} cell;

static const screen help_screen, play_screen, pause_screen, game_over_screen;

/* Head first. */
static cell snake[COLUMNS * ROWS];
static int length;
static cell apple;
static int heading, last_heading;
static int since_step;
static uint32_t random_state;

void seed_game(uint32_t seed) {
    random_state = seed;
}

static int random_below(int limit) {
    random_state = random_state * 1664525u + 1013904223u;
    return (int)((random_state >> 16) % (uint32_t)limit);
}

static cell beside(cell from, int key) {
    const cell next = {from.x + (key == 'd') - (key == 'a'), from.y + (key == 's') - (key == 'w')};
    return next;
}

static int apart(cell first, cell second) {
    return abs(first.x - second.x) + abs(first.y - second.y);
}

static int is_free(cell at) {
    for (int part = 0; part < length; ++part) {
        if (apart(at, snake[part]) == 0)
            return 0;
    }
    return at.x > 0 && at.x < COLUMNS - 1 && at.y > 0 && at.y < ROWS - 1;
}

static void place_apple(void) {
    do {
        apple.x = random_below(COLUMNS);
        apple.y = random_below(ROWS);
    } while (!is_free(apple));
}

static void draw_border(void) {
    for (int y = 0; y < ROWS; ++y) {
        for (int x = 0; x < COLUMNS; ++x)
            put_cell(x, y, x == 0 || y == 0 || x == COLUMNS - 1 || y == ROWS - 1 ? "##" : "  ");
    }
}

void start_round(void) {
    length = 1;
    snake[0].x = 4;
    snake[0].y = ROWS / 2;
    heading = last_heading = 'd';
    since_step = 0;
    place_apple();
    switch_screen(&play_screen);
}

/* ---- Title and Help ---- */

static void update_title(int key) {
    if (key == ' ')
        start_round();
    else if (key == 'h')
        push_screen(&help_screen);
    else if (key == 'q')
        pop_screen();
}

static void draw_title(void) {
    draw_border();
    put_centred(3, "S N A K E");
    put_centred(5, "()()()()@@  <>");
    put_centred(8, "Space: play   H: help   Q: quit");
}

static int autoplay_title(int frames) {
    return frames < 30 ? NO_KEY : random_below(3) ? ' ' : 'h';
}

static void update_help(int key) {
    if (key != NO_KEY)
        pop_screen();
}

static void draw_help(void) {
    draw_border();
    put_centred(3, "Steer with the arrows or W, A, S, D.");
    put_centred(5, "Eat apples. Miss walls and yourself.");
    put_centred(8, "Any key: back");
}

static int autoplay_help(int frames) {
    return frames < 40 ? NO_KEY : ' ';
}

/* ---- Play ---- */

static void update_play(int key) {
    if (key == 'p' || key == ' ') {
        push_screen(&pause_screen);
        return;
    }
    const int steers = key != NO_KEY && strchr("wasd", key);
    if (steers && apart(beside(beside(snake[0], last_heading), key), snake[0]) != 0)
        heading = key;
    if (++since_step < FRAMES_PER_STEP)
        return;
    since_step = 0;
    last_heading = heading;
    const cell head = beside(snake[0], heading);
    /* One cell always stays free for the apple. */
    if (!is_free(head) || length == (COLUMNS - 2) * (ROWS - 2) - 1) {
        push_screen(&game_over_screen);
        return;
    }
    const int ate = apart(head, apple) == 0;
    length += ate;
    memmove(snake + 1, snake, (size_t)(length - 1) * sizeof *snake);
    snake[0] = head;
    if (ate)
        place_apple();
}

static void draw_play(void) {
    char status[48];
    draw_border();
    put_cell(apple.x, apple.y, "<>");
    for (int part = 0; part < length; ++part)
        put_cell(snake[part].x, snake[part].y, part ? "()" : "@@");
    snprintf(status, sizeof status, " Length %d   P: pause ", length);
    put_centred(0, status);
}

static int autoplay_play(int frames) {
    int best = NO_KEY;
    if (frames > 30 && random_below(150) == 0)
        return 'p';
    /* Past this length it lets go of the keys. */
    for (const char* key = "wasd"; *key && length < 8; ++key) {
        const cell next = beside(snake[0], *key);
        if (is_free(next) && (best == NO_KEY || apart(next, apple) < apart(beside(snake[0], best), apple)))
            best = (unsigned char)*key;
    }
    return best;
}

/* ---- Pause and GameOver ---- */

static void update_pause(int key) {
    if (key == 'p' || key == ' ')
        pop_screen();
    else if (key == 'h')
        push_screen(&help_screen);
    else if (key == 'q')
        switch_screen(&title_screen);
}

static void draw_pause(void) {
    put_centred(5, "          P A U S E D           ");
    put_centred(6, "  P: go on   H: help   Q: title ");
}

static int autoplay_pause(int frames) {
    return frames < 25 ? NO_KEY : random_below(4) ? 'p' : 'h';
}

static void update_game_over(int key) {
    if (key == ' ')
        start_round();
    else if (key == 'q')
        switch_screen(&title_screen);
}

static void draw_game_over(void) {
    put_centred(5, "     G A M E   O V E R     ");
    put_centred(6, "  Space: again   Q: title  ");
}

static int autoplay_game_over(int frames) {
    return frames < 40 ? NO_KEY : random_below(2) ? ' ' : 'q';
}

const screen title_screen = {"Title", update_title, draw_title, autoplay_title};
static const screen help_screen = {"Help", update_help, draw_help, autoplay_help};
static const screen play_screen = {"Play", update_play, draw_play, autoplay_play};
static const screen pause_screen = {"Pause", update_pause, draw_pause, autoplay_pause};
static const screen game_over_screen = {"GameOver", update_game_over, draw_game_over, autoplay_game_over};
