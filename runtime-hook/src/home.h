// The static memory that the hook lives in. A tick knows these addresses without reading anything, so it asks
// for the hook, the journal's counters and the first instance all at once, not each after the other.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

constexpr size_t kHomePageSize = 4096;
constexpr size_t kInstancesAtHome = 4;

struct alignas(kHomePageSize) Home {
    /// Where the system allows it, the journal's first page is mapped here too.
    char journalHeader[kHomePageSize];
    /// The first instances to be opened, which are usually the game's main machines.
    alignas(Machine) char instances[kInstancesAtHome][sizeof(Machine)];
    bool taken[kInstancesAtHome];
};

extern Home g_home;

} // namespace statescope::hook
