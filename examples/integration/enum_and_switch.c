/* No manager: an enum and a switch, with a recipe that skips ahead. */
#include <statescope/statescope.h>

enum screen { LOGO, TITLE, LEVEL, ENDING };
static const char* const screen_names[] = {"Logo", "Title", "Level", "Ending"};

static enum screen current = LOGO;
static statescope_machine* machine;

static void go_to(enum screen next) {
    current = next;
    statescope_switch_base(machine, screen_names[next]);
}

static int skip_to_level(void* user, const char* argument) {
    (void)user;
    (void)argument;
    go_to(LEVEL);
    return STATESCOPE_DONE;
}

int main(void) {
    machine = statescope_open("screens");
    statescope_recipe(machine, "Level", skip_to_level, NULL);
    if (!statescope_start(machine))
        go_to(LOGO);
    while (current != ENDING) {
        if (!statescope_tick())
            continue; /* A real game would still draw, and wait for its next frame. */
        switch (current) {
        case LOGO:
            go_to(TITLE);
            break;
        case TITLE:
            go_to(LEVEL);
            break;
        default:
            go_to(ENDING);
        }
    }
    return 0;
}
