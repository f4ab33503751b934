// Reads the executable's program headers, which Linux hands to every process.
#include "platform/constants.h"

#ifdef __linux__

#include <cstddef>
#include <cstdint>
#include <link.h>
#include <sys/auxv.h>

bool statescope::platform::isProgramConstant(const void* address) {
    const uintptr_t first = getauxval(AT_PHDR);
    const auto* headers = reinterpret_cast<const ElfW(Phdr)*>(first); // NOLINT(performance-no-int-to-ptr)
    const size_t count = headers ? getauxval(AT_PHNUM) : 0;
    // That header comes before the others, and tells where the program was loaded.
    if (count == 0 || headers[0].p_type != PT_PHDR)
        return false;
    const uintptr_t inProgram = reinterpret_cast<uintptr_t>(address) - (first - headers[0].p_vaddr);
    for (size_t i = 1; i < count; ++i) {
        if (headers[i].p_type == PT_LOAD && inProgram - headers[i].p_vaddr < headers[i].p_memsz)
            return (headers[i].p_flags & PF_W) == 0;
    }
    return false;
}

#else

bool statescope::platform::isProgramConstant(const void*) {
    return false;
}

#endif
