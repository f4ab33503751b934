/* Uses every function, type and constant of statescope.h, and prints what comes back. */
#include <statescope/statescope.h>

#include <stdio.h>

static int go_in_two_frames(void* user, const char* argument) {
    static int calls = 0;
    statescope_push((statescope_machine*)user, ++calls == 1 ? "Loading" : argument);
    return calls == 1 ? STATESCOPE_AGAIN : STATESCOPE_DONE;
}

static int refuse_stacks(void* user, const char* const* bottom_first, size_t count, const char* argument) {
    (void)user, (void)bottom_first, (void)count, (void)argument;
    return STATESCOPE_REFUSE;
}

static void change(statescope_machine* screens) {
    static const int visits[2] = {0, 0};
    const statescope_origin origin = {"menu.c", 12, "clicked"};
    const statescope_entry stack[] = {{"Game", &visits[0]}, {"Map", NULL}};
    const statescope_entry renewed[] = {{"Game", &visits[1]}};
    const statescope_op ops[] = {STATESCOPE_PUSH, STATESCOPE_REPLACE, STATESCOPE_POP, STATESCOPE_CLEAR,
                                 STATESCOPE_SWITCH_BASE};
    statescope_switch_base(screens, "Menu");
    statescope_push(screens, "Options");
    statescope_replace(screens, "Help");
    statescope_pop(screens);
    statescope_tick();
    statescope_sync(screens, stack, 2);
    statescope_sync_at(screens, renewed, 1, &origin);
    for (size_t i = 0; i < sizeof ops / sizeof *ops; ++i) {
        statescope_tick();
        statescope_change_at(screens, ops[i], "Shop", &visits[0], &origin);
    }
}

static void give_evidence(statescope_machine* screens) {
    const statescope_origin origin = {"shop.c", 7, "Escape pressed"};
    const statescope_callback callbacks[] = {STATESCOPE_ACTIVE, STATESCOPE_TOPMOST};
    const statescope_phase phases[] = {STATESCOPE_INPUT, STATESCOPE_SIMULATE, STATESCOPE_ANIMATE,
                                       STATESCOPE_RENDER};
    statescope_tick();
    statescope_refused(screens, statescope_request(screens, STATESCOPE_POP, NULL));
    statescope_refused_because(screens, statescope_request(screens, STATESCOPE_PUSH, "Secret"), "locked");
    statescope_watch_number(screens, "Shop", "gold", 12.5);
    statescope_watch_text(screens, NULL, "hero", "Zoë");
    printf("request %u\n", statescope_request_at(screens, STATESCOPE_PUSH, "Pause", &origin));
    statescope_push(screens, "Pause");
    statescope_lifecycle(screens, "Shop", NULL, STATESCOPE_OBSCURED);
    for (size_t i = 0; i < 2; ++i) {
        statescope_lifecycle(screens, "Pause", NULL, callbacks[i]);
        statescope_lifecycle_end(screens);
    }
    statescope_tick();
    for (size_t i = 0; i < 4; ++i) {
        statescope_dispatch(screens, 1, phases[i], (double)i + 1);
        statescope_dispatch_end(screens);
    }
    statescope_tick();
}

static void take_pictures(statescope_machine* screens) {
    const unsigned char pixels[] = {1, 2, 3, 255, 9, 9, 9, 9, 4, 5, 6, 255};
    printf("wants a picture: %d\n", statescope_wants_picture(screens));
    statescope_picture(screens, pixels, 1, 2, 8, STATESCOPE_BGRA);
    statescope_pop(screens);
    statescope_lifecycle(screens, "Pause", NULL, STATESCOPE_INACTIVE);
    statescope_picture(screens, pixels, 1, 3, 0, STATESCOPE_RGBA | STATESCOPE_BOTTOM_UP);
}

static void return_ids(void) {
    const statescope_origin origin = {"guard.c", 3, "saw the player"};
    statescope_machine* guard = statescope_open("guard");
    statescope_declare(guard, 0, NULL);
    statescope_declare(guard, 1, "Patrol");
    statescope_declare(guard, 2, "Chase");
    statescope_returned(guard, 1);
    statescope_returned(guard, 0);
    statescope_returned_at(guard, 2, &origin);
    statescope_returned(guard, 9);
    statescope_poll(guard);
    statescope_close(guard);
}

STATESCOPE_API int main(void) {
    statescope_machine* screens = statescope_open("screens");
    statescope_declare_state(screens, "Credits");
    statescope_recipe(screens, "go", go_in_two_frames, screens);
    statescope_stack_recipe(screens, refuse_stacks, NULL);
    printf("started %d\n", statescope_start(screens));
    printf("tick %d\n", statescope_tick());
    statescope_tick();
    change(screens);
    give_evidence(screens);
    take_pictures(screens);
    return_ids();
    statescope_close(screens);
    return 0;
}
