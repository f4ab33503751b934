/* No hook at all: one line of JSON after each change. These names need no escaping. */
#include <stdio.h>

static void report(int frame, const char* const* stack, int depth) {
    printf("{\"machine\": \"screens\", \"frame\": %d, \"stack\": [", frame);
    for (int layer = 0; layer < depth; ++layer)
        printf("%s\"%s\"", layer ? ", " : "", stack[layer]);
    puts("]}");
    fflush(stdout);
}

int main(void) {
    const char* stack[] = {"Game", "Pause"};
    report(0, stack, 1);
    puts("the game's other output may come in between");
    report(120, stack, 2);
    report(180, stack, 1);
    return 0;
}
