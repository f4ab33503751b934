#include "auto/system/lookup.h"

#include "auto/system/modules.h"

#include <dlfcn.h>

// The linker's names for where this library begins and where its code ends.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[];
extern "C" __attribute__((visibility("hidden"))) const char __etext[];

namespace statescope::preload {

Dlsym realDlsym() noexcept {
    static constinit std::atomic<void*> found{nullptr};
    void* function = found.load(std::memory_order_relaxed);
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
        if (!function)
            found.store(function = dlvsym(RTLD_NEXT, "dlsym", version), std::memory_order_relaxed);
    }
    return reinterpret_cast<Dlsym>(function);
}

bool isOurs(const void* code) {
    return code >= __ehdr_start && code < __etext;
}

void* findRealFunction(const char* name) {
    // Before glibc 2.36, dlsym() gave this one's oldest version, which takes another kind of variable.
    if (std::string_view(name) == "pthread_cond_timedwait") {
        if (void* found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2"))
            return found;
    }
    if (void* next = realDlsym()(RTLD_NEXT, name))
        return next;
    void* found = nullptr;
    for (const Module& module : loadedModules()) {
        void* handle =
            found || module.isProgram ? nullptr : dlopen(module.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        if (!handle)
            continue;
        found = realDlsym()(handle, name);
        found = isOurs(found) ? nullptr : found;
        // The one that has it stays open, since its address is kept.
        if (!found)
            dlclose(handle);
    }
    // Or the game would find our error.
    dlerror();
    return found;
}

} // namespace statescope::preload
