// Gives each distinct name a number. The only copy of its text is the journal's Name record.
#pragma once

#include "src/bounds.h"
#include "src/record/journal_writer.h"

namespace statescope::hook {

class Names {
public:
    bool attach(JournalWriter& journal);

    /// The ID of a name that was last seen at this address, or kNoName. Games mostly pass literals.
    format::NameId findCached(const char* name) const {
        const format::NameId id = m_cache[cacheIndex(name)];
        return id != format::kNoName && std::strcmp(name, m_entries[id].text) == 0 ? id : format::kNoName;
    }

    void cache(const char* name, format::NameId id) { m_cache[cacheIndex(name)] = id; }

    /// kNoName if the name is new and there is no room for it.
    format::NameId add(std::string_view name);

    /// NUL-terminated. It never changes or moves, so it may be read without the lock.
    std::string_view text(format::NameId id) const { return {m_entries[id].text, m_entries[id].size}; }

    /// Stands for every name that did not fit in the table.
    static constexpr format::NameId kOverflow = 1;

private:
    struct Entry {
        const char* text;
        uint32_t size;
        uint32_t hash;
    };

    static constexpr int kCacheBits = 9;

    static size_t cacheIndex(const char* name) {
        return static_cast<size_t>((reinterpret_cast<uintptr_t>(name) * uint64_t{0x9E3779B97F4A7C15}) >>
                                   (64 - kCacheBits));
    }

    JournalWriter* m_journal = nullptr;
    Entry* m_entries = nullptr;
    format::NameId* m_index = nullptr;
    size_t m_indexSize = 0;
    format::NameId m_count = 0;
    format::NameId m_limit = 0;
    format::NameId m_cache[size_t{1} << kCacheBits] = {};
};

} // namespace statescope::hook
