// Tidying the folder after games that have ended.
#pragma once

#include <cstddef>
#include <cstdint>

namespace statescope::journal {

constexpr size_t kCrashJournalsKept = 20;

/// With the file in memory, if it is a link to one.
void removeJournal(const char* path);

/// Removes what dead games left: their sockets, and all but the newest crash journals. Those that stay are
/// shrunk, and moved from memory into the folder. More of the oldest go if that frees `roomWanted` bytes.
/// Every game does this as it starts.
void sweepFolder(const char* folder, uint64_t roomWanted = 0);

} // namespace statescope::journal
