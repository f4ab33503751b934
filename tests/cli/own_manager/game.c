/* Prints the lines that the inspector is to name, and crashes: with an argument, by abort(). */
#include "director.h"

#include <statescope/statescope.h>

#include <stdio.h>
#include <stdlib.h>

#define TELLING_LINE(statement) (printf("%d\n", __LINE__), fflush(stdout), (void)(statement))

static int* volatile nowhere;

static void greet(void) {
    TELLING_LINE(raise_curtain("Menu"));
}

static void on_key(void) {
    statescope_input("Return");
    TELLING_LINE(book_scene("Level"));
}

static void fall(int aborts) {
    statescope_log("tile 9 is missing");
    if (aborts)
        TELLING_LINE(abort());
    TELLING_LINE(*nowhere = 1);
}

int main(int argc, char** argv) {
    (void)argv;
    stage_prepare();
    greet();
    on_key();
    stage_advance();
    statescope_tick();
    fall(argc > 1);
    return 0;
}
