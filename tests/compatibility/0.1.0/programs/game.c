/* A game to steer. It plays the same frames each time, and then idles for five minutes. */
#include <statescope/statescope.h>

#include <poll.h>
#include <unistd.h>

static statescope_machine* screens;
static size_t depth;

static void change(statescope_op op, const char* state, int line) {
    const statescope_origin origin = {"game.c", line, "scripted"};
    statescope_request_at(screens, op, state, &origin);
    statescope_change_at(screens, op, state, NULL, NULL);
    if (op == STATESCOPE_POP) {
        --depth;
        return;
    }
    depth = op == STATESCOPE_PUSH ? depth + 1 : 1;
}

static int force_stack(void* user, const char* const* bottom_first, size_t count, const char* argument) {
    (void)user, (void)argument;
    for (size_t i = 0; i < count; ++i)
        change(i == 0 ? STATESCOPE_SWITCH_BASE : STATESCOPE_PUSH, bottom_first[i], 1);
    return STATESCOPE_DONE;
}

static int force_level(void* user, const char* argument) {
    (void)user;
    if (*argument == '\0')
        return STATESCOPE_REFUSE;
    statescope_watch_text(screens, "Game", "level", argument);
    change(STATESCOPE_SWITCH_BASE, "Game", 2);
    return STATESCOPE_DONE;
}

static void play(int frame) {
    statescope_watch_number(screens, NULL, "frame", frame);
    statescope_dispatch(screens, depth - 1, STATESCOPE_SIMULATE, 0.5);
    statescope_dispatch_end(screens);
    if (frame == 10)
        change(STATESCOPE_SWITCH_BASE, "Game", frame);
    else if (frame == 20 || frame == 30 || frame == 40)
        change(STATESCOPE_PUSH, frame == 20 ? "Pause" : "Options", frame);
    else if (frame == 50)
        change(STATESCOPE_POP, NULL, frame);
}

int main(void) {
    const char* const states[] = {"Menu", "Game", "Pause", "Options"};
    alarm(300);
    screens = statescope_open("screens");
    for (size_t i = 0; i < 4; ++i)
        statescope_declare_state(screens, states[i]);
    statescope_stack_recipe(screens, force_stack, NULL);
    statescope_recipe(screens, "level", force_level, NULL);
    if (!statescope_start(screens))
        change(STATESCOPE_PUSH, "Menu", 3);
    for (int frame = 0;; poll(NULL, 0, 1)) {
        if (statescope_tick())
            play(++frame);
    }
}
