/* Each state's update returns the ID of the next. */
#include <statescope/statescope.h>

enum { STAY = -1, QUIT = -2, MENU = 0, MATCH = 1 };

static int update_menu(int frame) {
    return frame < 3 ? STAY : MATCH;
}
static int update_match(int frame) {
    return frame < 6 ? STAY : QUIT;
}
static int (*const updates[])(int) = {update_menu, update_match};

int main(void) {
    statescope_machine* machine = statescope_open("screens");
    statescope_declare(machine, MENU, "Menu");
    statescope_declare(machine, MATCH, "Match");
    statescope_declare(machine, STAY, NULL);
    statescope_declare(machine, QUIT, NULL);

    int state = MENU;
    statescope_returned(machine, state);
    for (int frame = 0; state != QUIT;) {
        if (!statescope_tick())
            continue;
        const int next = updates[state](++frame);
        statescope_returned(machine, next);
        if (next != STAY)
            state = next;
    }
    return 0;
}
