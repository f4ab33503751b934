/* Snake's hand-rolled screen manager and main loop. The hook is every line that has "statescope" in it. */
#include "game.h"

#include <statescope/statescope.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_DEPTH = 8, FRAME_MS = 33 };

static statescope_machine* machine;
static const screen* stack[MAX_DEPTH];
static int depth;
static int frames_on_top;
static long long frame;

static struct {
    /* -1 if not given. */
    long long seed, frames;
    int fast, trace;
} options = {-1, -1, 0, 0};

static void changed(void) {
    frames_on_top = 0;
    if (!options.trace)
        return;
    printf("%lld screens 1 ", frame);
    for (int layer = 0; layer < depth; ++layer)
        printf("%s%s", layer ? "/" : "", stack[layer]->name);
    putchar('\n');
    fflush(stdout);
}

void push_screen(const screen* next) {
    stack[depth++] = next;
    statescope_push(machine, next->name);
    changed();
}

void pop_screen(void) {
    --depth;
    statescope_pop(machine);
    changed();
}

void switch_screen(const screen* next) {
    stack[0] = next;
    depth = 1;
    statescope_switch_base(machine, next->name);
    changed();
}

/* Optional: lets the inspector jump into a round. */
static int play_recipe(void* user, const char* argument) {
    (void)user;
    (void)argument;
    start_round();
    return 1;
}

/* Optional: writes the key on the arrow that it leads to. */
static int reported(int key) {
    const char letter[] = {(char)key, '\0'};
    if (key != NO_KEY)
        statescope_input(key == ' ' ? "Space" : letter);
    return key;
}

static void fail_usage(const char* problem, const char* flag) {
    fprintf(stderr, "plain-c-game: %s \"%s\"; see --help\n", problem, flag);
    exit(2);
}

static long long parse_number(const char* flag, const char* text) {
    char* end = NULL;
    const long long number = text ? strtoll(text, &end, 10) : -1;
    if (number < 0 || number > UINT32_MAX || end == text || *end)
        fail_usage("a whole number from 0 to 4294967295 must follow", flag);
    return number;
}

static void parse_options(char** arguments) {
    for (const char* flag; (flag = *++arguments) != NULL;) {
        if (strcmp(flag, "--autoplay") == 0) {
            options.seed = parse_number(flag, *++arguments);
        } else if (strcmp(flag, "--frames") == 0) {
            options.frames = parse_number(flag, *++arguments);
        } else if (strcmp(flag, "--fast") == 0) {
            options.fast = 1;
        } else if (strcmp(flag, "--trace") == 0) {
            options.trace = 1;
        } else if (strcmp(flag, "--help") == 0 || strcmp(flag, "-h") == 0) {
            puts("Usage: plain-c-game [OPTION]...\n"
                 "Snake in a terminal, with a screen manager of its own. Recipe: Play.\n\n"
                 "  --autoplay SEED  play itself; a seed always gives the same game\n"
                 "  --frames N       exit after N frames\n"
                 "  --fast           no frame limit, and no drawing\n"
                 "  --trace          draw nothing, and print each transition: FRAME MACHINE INSTANCE STACK\n"
                 "  --help           print this");
            exit(0);
        } else {
            fail_usage("unknown option", flag);
        }
    }
}

int main(int argc, char** argv) {
    if (argc > 1)
        parse_options(argv);
    seed_game((uint32_t)(options.seed < 0 ? time(NULL) : options.seed));
    open_terminal(!options.fast && !options.trace);

    machine = statescope_open("screens");
    statescope_recipe(machine, "Play", play_recipe, NULL);
    if (!statescope_start(machine))
        push_screen(&title_screen);

    while (depth > 0 && frame != options.frames && !interrupted()) {
        const int running = statescope_tick();
        const int key = options.seed < 0 ? read_key() : NO_KEY;
        if (running) {
            const screen* top = stack[depth - 1];
            ++frame;
            top->update(reported(options.seed < 0 ? key : top->autoplay(++frames_on_top)));
        }
        for (int layer = 0; layer < depth; ++layer)
            stack[layer]->draw();
        show_picture();
        if (!options.fast || !running)
            sleep_ms(options.fast ? 2 : FRAME_MS);
    }
    return 0;
}
