/* Loads each module that it is given, and unloads all but the last. Then it ticks until its input ends. */
#include <statescope/statescope.h>

#include <dlfcn.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

int main(int count, char** paths) {
    statescope_machine* screens = statescope_open("screens");
    for (int i = 1; i < count; ++i) {
        void* module = dlopen(paths[i], RTLD_NOW | RTLD_LOCAL);
        void* symbol = module ? dlsym(module, "enter") : NULL;
        if (!symbol)
            return 1;
        void (*enter)(statescope_machine*) = NULL;
        memcpy(&enter, &symbol, sizeof enter);
        enter(screens);
        if (i + 1 < count)
            dlclose(module);
    }
    puts("loaded");
    fflush(stdout);
    for (struct pollfd input = {0, POLLIN, 0}; poll(&input, 1, 1) == 0;)
        statescope_tick();
    return 0;
}
