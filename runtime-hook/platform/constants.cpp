// Reads the executable's program headers, which Linux hands to every process.
#include "platform/constants.h"

#ifdef __linux__

#include <link.h>
#include <sys/auxv.h>

statescope::platform::ProgramConstants::ProgramConstants() {
    const uintptr_t first = getauxval(AT_PHDR);
    const auto* headers = reinterpret_cast<const ElfW(Phdr)*>(first); // NOLINT(performance-no-int-to-ptr)
    const size_t count = headers ? getauxval(AT_PHNUM) : 0;
    // That header comes before the others, and tells where the program was loaded.
    if (count == 0 || headers[0].p_type != PT_PHDR)
        return;
    for (size_t i = 1; i < count && m_count < kMaxParts; ++i) {
        if (headers[i].p_type == PT_LOAD && (headers[i].p_flags & PF_W) == 0)
            m_parts[m_count++] = {first - headers[0].p_vaddr + headers[i].p_vaddr, headers[i].p_memsz};
    }
}

#else

statescope::platform::ProgramConstants::ProgramConstants() = default;

#endif
