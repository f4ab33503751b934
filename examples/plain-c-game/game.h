/* Snake in a terminal: what the manager, the screens and the terminal know of each other. */
#ifndef GAME_H
#define GAME_H

#include <stdint.h>

enum { COLUMNS = 24, ROWS = 12, NO_KEY = 0 };

typedef struct screen {
    const char* name;
    /* `key` is NO_KEY in most frames. */
    void (*update)(int key);
    void (*draw)(void);
    /* The key that self-play presses after this many frames on top. */
    int (*autoplay)(int frames);
} screen;

/* ---- main.c: the stack of screens. Only the top one is updated, and all are drawn. ---- */

void push_screen(const screen* next);
/* The game ends when no screen is left. */
void pop_screen(void);
void switch_screen(const screen* next);

/* ---- screens.c ---- */

extern const screen title_screen;
void seed_game(uint32_t seed);
void start_round(void);

/* ---- terminal.c ---- */

/* Where stdin or stdout is no terminal, keys are read all the same and nothing is drawn. */
void open_terminal(int draw);
/* Arrow keys come as 'w', 'a', 's' and 'd'. */
int read_key(void);
/* Ctrl-C was pressed, or the game was asked to end. */
int interrupted(void);
void sleep_ms(int milliseconds);
/* Drawing. A cell is two characters wide. */
void put_cell(int x, int y, const char* two_characters);
void put_centred(int y, const char* text);
void show_picture(void);

#endif
