// Gives each distinct name a number. The only copy of its text is the journal's Name record.
#pragma once

#include "base/speed.h"
#include "platform/constants.h"
#include "src/bounds.h"
#include "src/record/journal_writer.h"

namespace statescope::hook {

class Names {
public:
    bool attach(JournalWriter& journal);

    /// The ID of a name that was last seen at this address, or kNoName. Games mostly pass literals.
    format::NameId findCached(const char* name) const {
        const format::NameId id = m_cache[cacheIndex(name)];
        return id != format::kNoName && is(id, name) ? id : format::kNoName;
    }

    /// The same for a literal alone, which needs no comparing of texts.
    format::NameId findLiteral(const char* name) const {
        const format::NameId id = m_cache[cacheIndex(name)];
        return name && name == m_entries[id].literal.load(std::memory_order_relaxed) ? id : format::kNoName;
    }

    void cache(const char* name, format::NameId id);

    /// Needs no lock. A literal is known by its address, and neither text is then read.
    bool is(format::NameId id, const char* name) const {
        const Entry& entry = m_entries[id];
        return !STATESCOPE_RARELY(name != entry.literal.load(std::memory_order_relaxed)) ||
               std::strcmp(name, entry.text) == 0;
    }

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
        /// Where the program has the same text for good, or null.
        std::atomic<const char*> literal;
    };

    static constexpr int kCacheBits = 12;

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
    platform::ProgramConstants m_constants;
    format::NameId m_cache[size_t{1} << kCacheBits] = {};
};

} // namespace statescope::hook
