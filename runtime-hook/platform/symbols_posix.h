// Looking up a symbol that the process may or may not have.
#pragma once

#include <dlfcn.h>

#ifdef __ELF__
// Before glibc 2.34 they are in a library that a game need not link.
#pragma weak dlerror
#pragma weak dlsym
#endif

namespace statescope::platform {

template <class Pointer>
void findSymbol(const char* name, Pointer& pointer) {
    void* (*volatile const find)(void*, const char*) = dlsym;
    pointer = find ? reinterpret_cast<Pointer>(find(RTLD_DEFAULT, name)) : nullptr;
    // Or the game would find our error.
    if (find && !pointer)
        dlerror();
}

} // namespace statescope::platform
