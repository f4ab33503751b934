// Leaving out the parts of a crash journal that its game never wrote.
#pragma once

#include <cstdint>

namespace statescope::journal {

/// Replaces a dead game's journal by a smaller one with the same records, and returns its size. 0 if it
/// was left as it is, which without `always` includes one that would hardly get smaller.
uint64_t shrinkJournal(const char* path, bool always);

} // namespace statescope::journal
