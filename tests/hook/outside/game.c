/* A game from outside the project, valid as C99 and as C++98. It calls every function of the C API, and
 * then waits for its input to end. */
#ifdef TWO_FILES
#include "statescope.h"
#else
#include <statescope/statescope.h>
#endif

#include <stdio.h>

static int evaluated = 0;

static int update(void) {
    return ++evaluated;
}

static int force(void* user, const char* argument) {
    return user || *argument ? STATESCOPE_REFUSE : STATESCOPE_DONE;
}

static int force_stack(void* user, const char* const* states, size_t count, const char* argument) {
    return count > 0 && states[0] ? force(user, argument) : STATESCOPE_REFUSE;
}

int main(void) {
    static const unsigned char pixel[4] = {1, 2, 3, 4};
    statescope_machine* screens = statescope_open("Secret screens");
    statescope_machine* other = statescope_open("Secret other");
    const unsigned request = statescope_request(other, STATESCOPE_PUSH, "Secret asked");

    statescope_set_shape(other, STATESCOPE_NESTED);
    statescope_set_label(other, "Secret label");
    statescope_set_parent(other, screens, "Secret Game");
    statescope_input("Secret key");
    statescope_log("Secret line");
    if (request > 1000)
        statescope_set_name("Secret name");
    if (request > 1000)
        puts(statescope_version());
    if (request > 1000)
        statescope_failed("Secret failure");
    statescope_refused(other, request);
    statescope_refused_because(other, statescope_request_at(other, STATESCOPE_POP, NULL, NULL),
                               "Secret reason");
    statescope_declare(other, 1, "Secret one");
    statescope_declare_state(other, "Secret two");
    statescope_returned(other, update());
    statescope_returned_at(other, 1, NULL);
    statescope_change_at(other, STATESCOPE_PUSH, "Secret top", NULL, NULL);
    statescope_pop(other);
    statescope_replace(other, "Secret replaced");
    statescope_sync(other, NULL, 0);
    statescope_sync_at(other, NULL, 0, NULL);
    statescope_close(other);

    statescope_recipe(screens, "Secret recipe", force, NULL);
    statescope_start_only_recipe(screens, "Secret start", force, NULL);
    statescope_refuse_recipe("Secret refusal");
    statescope_stack_recipe(screens, force_stack, NULL);
    if (!statescope_start(screens))
        statescope_switch_base(screens, "Secret Game");
    statescope_push(screens, "Secret Pause");
    statescope_detail(screens, "Secret detail");
    statescope_lifecycle(screens, "Secret Pause", NULL, STATESCOPE_ACTIVE);
    statescope_lifecycle_end(screens);
    statescope_dispatch(screens, 0, STATESCOPE_RENDER, 0);
    statescope_dispatch_end(screens);
    statescope_watch_number(screens, NULL, "Secret number", 1);
    statescope_watch_text(screens, NULL, "Secret text", "Secret value");
    if (statescope_wants_picture(screens))
        statescope_picture(screens, pixel, 1, 1, 0, STATESCOPE_RGBA);
    statescope_poll(screens);
    statescope_tick();

    printf("tick %d, updates %d\n", statescope_tick(), evaluated);
    fflush(stdout);
    return getchar() == EOF ? 0 : 1;
}
