#include "director.h"

#include <statescope/statescope.h>

static statescope_machine* machine;
static const char* booked;

static void announce(const char* scene) {
    statescope_push(machine, scene);
}

static void arrange(const char* scene) {
    announce(scene);
}

void stage_prepare(void) {
    machine = statescope_open("screens");
}

void raise_curtain(const char* scene) {
    arrange(scene);
}

void book_scene(const char* scene) {
    booked = scene;
    statescope_request(machine, STATESCOPE_PUSH, scene);
}

void stage_advance(void) {
    statescope_tick();
    arrange(booked);
    statescope_detail(machine, "xmas06");
    statescope_watch_number(machine, booked, "lives", 3);
}
