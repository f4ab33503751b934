// The entry point of statescope.dll. A game or module that has the hook inside keeps its own.
#include "platform/system_windows.h"

#if defined(_WIN32) && defined(STATESCOPE_BUILDING_DLL)

namespace {

void __cdecl endHook() {
    statescope::platform::runExitHandler();
}

/// A DLL's own atexit() list is run only after the other threads have been killed. The game's list is in
/// whichever C runtime it uses, which need not be ours.
void addToGamesExitList(const wchar_t* runtime, const char* function) {
    int(__cdecl * add)(void(__cdecl*)()) = nullptr;
    if (statescope::platform::findFunction(GetModuleHandleW(runtime), function, add))
        add(endHook);
}

} // namespace

extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void*) {
    HMODULE pinned = nullptr;
    // The hook outlives a module that brought it in.
    if (reason == DLL_PROCESS_ATTACH &&
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           reinterpret_cast<const wchar_t*>(self), &pinned)) {
        addToGamesExitList(L"ucrtbase.dll", "_crt_atexit");
        addToGamesExitList(L"ucrtbased.dll", "_crt_atexit");
        addToGamesExitList(L"msvcrt.dll", "_onexit");
    }
    return TRUE;
}

#endif
