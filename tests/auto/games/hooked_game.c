/* A game that reports its states to the hook, and nothing else: no tick, input or picture. With an argument
 * it ticks too, and ignores the answer. It also checks that dlsym() works as it does without the preloaded
 * library. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <SDL2/SDL.h>
#include <statescope/statescope.h>

#include <dlfcn.h>

int main(int argc, char** argv) {
    statescope_machine* screens = statescope_open("screens");
    SDL_Window* window =
        SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_CreateWindow("hooked game", 0, 0, 64, 48, 0) : NULL;
    SDL_Renderer* renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
    SDL_Event escape = {SDL_KEYDOWN};
    (void)argv;
    /* The next after this program is the first library, and there is no SDL 1.2 here. */
    if (dlsym(RTLD_NEXT, "clock_gettime") != dlsym(RTLD_DEFAULT, "clock_gettime") ||
        dlsym(RTLD_DEFAULT, "SDL_Flip"))
        return 3;
    escape.key.keysym.sym = SDLK_ESCAPE;
    statescope_push(screens, "Level");
    for (int frame = 1; frame <= 200; ++frame) {
        if (argc > 1)
            statescope_tick();
        if (frame == 100)
            SDL_PushEvent(&escape);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_KEYDOWN)
                statescope_push(screens, "Pause");
        }
        SDL_SetRenderDrawColor(renderer, frame < 100 ? 120 : 160, 0, 0, 255);
        SDL_RenderClear(renderer);
        SDL_RenderPresent(renderer);
    }
    return 0;
}
