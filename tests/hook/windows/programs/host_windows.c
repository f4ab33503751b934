/* Plays game-module.dll, which has the hook inside, and unloads it. With an argument it unloads without
 * playing. */
#include <stdio.h>
#include <windows.h>

int main(int argc, char** argv) {
    (void)argv;
    HMODULE module = LoadLibraryW(L"game-module.dll");
    if (!module)
        return 1;
    if (argc == 1)
        ((int (*)(void))(void (*)(void))GetProcAddress(module, "play"))();
    FreeLibrary(module);
    /* Gives a thread that was left behind its chance to crash. */
    Sleep(50);
    puts(GetModuleHandleW(L"game-module.dll") ? "still loaded" : "unloaded");
    return 0;
}
