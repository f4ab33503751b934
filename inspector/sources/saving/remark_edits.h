// What a source and its saving jobs share about the user's notes.
#pragma once

#include <atomic>
#include <cstdint>
#include <future>

namespace inspector {

struct RemarkEdits {
    /// These two belong to the source's thread. `stored` is ready once the last edit is in the spool.
    uint64_t made = 0;
    std::shared_future<void> stored;
    /// How many of the edits are in a recording that the user saved.
    std::atomic<uint64_t> saved = 0;
};

} // namespace inspector
