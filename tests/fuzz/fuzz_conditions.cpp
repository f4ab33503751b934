// Breakpoint conditions. One that is accepted must print as one that means the same.
#include "debugger/conditions.h"
#include "exercise.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const auto breakpoint = inspector::parseBreakpoint(testing::viewOf(data, size));
    if (!breakpoint)
        return 0;
    inspector::encodeBreakpoint(1, 1, *breakpoint);
    if (const auto again = inspector::parseBreakpoint(inspector::textOf(*breakpoint));
        !again || !(*again == *breakpoint))
        std::abort();
    return 0;
}
