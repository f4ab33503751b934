/* A C game with no hook calls. It keeps its state in every way at once, and draws in software. */
#include <SDL2/SDL.h>

typedef enum { NO_SCREEN = -1, TITLE, PLAYING, PAUSED, CREDITS } screen_id;

struct phase {
    void (*enter)(void);
    void (*leave)(void);
};

static volatile int calls;
static void count_up(void) {
    ++calls;
}
static void count_down(void) {
    --calls;
}

static struct phase opening = {count_up, count_down};
static struct phase middle = {count_down, count_up};
static struct phase* volatile current_phase = &opening;

struct player {
    float speed;
    short lives;
    const char* mood;
};

static volatile struct {
    screen_id previous_screen;
    screen_id screen;
    struct player* players[2];
} game = {NO_SCREEN, TITLE, {NULL, NULL}};

static void go(screen_id next) {
    game.previous_screen = game.screen;
    game.screen = next;
}

int main(int argc, char** argv) {
    volatile enum { WALKING, FLYING } move_mode = WALKING;
    static struct player hero = {1, 3, "calm"};
    SDL_Window* window =
        SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_CreateWindow("enum game", 0, 0, 64, 48, 0) : NULL;
    (void)argv;
    game.players[1] = &hero;
    for (int frame = 1; window && frame <= 200; ++frame) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
        }
        /* With an argument, nothing ever changes. */
        if (frame == 10 && argc == 1) {
            go(PLAYING);
            current_phase = &middle;
            hero.lives = -1;
        }
        if (frame == 80 && argc == 1) {
            go(PAUSED);
            move_mode = FLYING;
            hero.mood = "cross";
        }
        current_phase->enter();
        SDL_FillRect(SDL_GetWindowSurface(window), NULL, (Uint32)(game.screen + 1) * 50 << 16);
        SDL_UpdateWindowSurface(window);
    }
    return window && move_mode <= FLYING ? 0 : 2;
}
