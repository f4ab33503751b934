/* A game that opens and closes Map 5,000 times, and rests in Level/Pause until a line on stdin says how to
 * end. It then enters a last state, and ends that way. */
#ifdef HOOK_IS_DROPPED_IN
#include "statescope.h"
#else
#include <statescope/statescope.h>
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static statescope_machine* screens;
static char ending[64];
static volatile LONG told;

static DWORD WINAPI await_ending(void* unused) {
    (void)unused;
    DWORD size = 0;
    ReadFile(GetStdHandle(STD_INPUT_HANDLE), ending, sizeof ending - 1, &size, NULL);
    ending[strcspn(ending, "\r\n")] = '\0';
    InterlockedExchange(&told, 1);
    return 0;
}

/* Is inside the hook, holding its lock, for much of the time. */
static DWORD WINAPI churn(void* machine) {
    for (;;)
        statescope_declare_state(machine, "Busy");
    return 0;
}

static int visit(void* user, const char* state) {
    (void)user;
    statescope_push(screens, state);
    return STATESCOPE_DONE;
}

/* Leaves the plug-in's recipe behind. */
static int borrow_plugin(void* user, const char* argument) {
    (void)user;
    (void)argument;
    HMODULE plugin = LoadLibraryW(L"plugin.dll");
    return plugin && FreeLibrary(plugin) ? STATESCOPE_DONE : STATESCOPE_REFUSE;
}

static void leave_last_state(void) {
    statescope_replace(screens, "Goodbye");
}

static void end_as_told(void) {
    if (strcmp(ending, "fault") == 0) {
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    } else if (strcmp(ending, "abort") == 0) {
        abort();
    } else if (strcmp(ending, "TerminateProcess") == 0) {
        TerminateProcess(GetCurrentProcess(), 9);
    } else if (strcmp(ending, "busy") == 0) {
        CreateThread(NULL, 0, churn, statescope_open("worker"), 0, NULL);
        Sleep(20);
        ExitProcess(0);
    } else if (strcmp(ending, "ExitProcess") == 0) {
        ExitProcess(0);
    }
}

#ifdef GAME_IS_MODULE
/* The hook starts under the loader's lock. */
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
    (void)self;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH)
        screens = statescope_open("screens");
    return TRUE;
}
__declspec(dllexport) int play(void)
#else
int main(void)
#endif
{
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    /* Registered before the hook starts, yet what it reports must be seen. */
    atexit(leave_last_state);
    if (!screens)
        screens = statescope_open("screens");
    statescope_recipe(screens, "visit", visit, NULL);
    statescope_recipe(screens, "borrow", borrow_plugin, NULL);
    if (!statescope_start(screens))
        statescope_push(screens, "Menu");
    statescope_replace(screens, "Level");
    for (int round = 0; round < 5000; ++round) {
        statescope_push(screens, "Map");
        statescope_pop(screens);
    }
    statescope_push(screens, "Pause");
    printf("ready\n");
    fflush(stdout);

    HANDLE reader = CreateThread(NULL, 0, await_ending, NULL, 0, NULL);
    while (!told) {
        statescope_tick();
        Sleep(10);
    }
    WaitForSingleObject(reader, INFINITE);
    statescope_push(screens, "Last");
    end_as_told();
    return 0;
}
