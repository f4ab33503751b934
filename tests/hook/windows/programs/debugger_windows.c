/* Runs game-static.exe as a native debugger would, and prints how often the game trapped. */
#include <stdio.h>
#include <windows.h>

int main(void) {
    wchar_t command[] = L"game-static.exe";
    STARTUPINFOW startup = {sizeof startup};
    PROCESS_INFORMATION game;
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, DEBUG_ONLY_THIS_PROCESS, NULL, NULL, &startup,
                        &game))
        return 1;
    /* The system itself traps once, as the program starts. */
    int traps = -1;
    DEBUG_EVENT event;
    while (WaitForDebugEvent(&event, INFINITE)) {
        const int is_exception = event.dwDebugEventCode == EXCEPTION_DEBUG_EVENT;
        const int is_trap =
            is_exception && event.u.Exception.ExceptionRecord.ExceptionCode == EXCEPTION_BREAKPOINT;
        traps += is_trap;
        ContinueDebugEvent(event.dwProcessId, event.dwThreadId,
                           is_exception && !is_trap ? DBG_EXCEPTION_NOT_HANDLED : DBG_CONTINUE);
        if (event.dwDebugEventCode == EXIT_PROCESS_DEBUG_EVENT)
            break;
    }
    printf("traps %d\n", traps);
    return 0;
}
