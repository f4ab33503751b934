/* A module that shares the game's hook, and never takes its recipe back. */
#include <statescope/statescope.h>

#include <windows.h>

static int cheat(void* user, const char* argument) {
    (void)user;
    (void)argument;
    return STATESCOPE_DONE;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
    (void)self;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        statescope_machine* machine = statescope_open("plugin");
        statescope_push(machine, "Loaded");
        statescope_recipe(machine, "cheat", cheat, NULL);
    }
    return TRUE;
}
