// The table of names.
#include "src/record/names.h"

#include <cstdlib>

namespace statescope::hook {

bool Names::attach(JournalWriter& journal) {
    m_journal = &journal;
    m_limit = static_cast<format::NameId>(journal.layout().definitions.size / 64);
    for (m_indexSize = 1; m_indexSize < size_t{m_limit} * 2;)
        m_indexSize *= 2;
    m_entries = static_cast<Entry*>(std::calloc(m_limit + 1, sizeof(Entry)));
    m_index = static_cast<format::NameId*>(std::calloc(m_indexSize, sizeof(format::NameId)));
    if (!m_entries || !m_index)
        return false;
    m_entries[format::kNoName].text = "";
    return add("(too many names)") == kOverflow;
}

void Names::cache(const char* name, format::NameId id) {
    m_cache[cacheIndex(name)] = id;
    // A name that was cut is not its entry's text.
    Entry& entry = m_entries[id];
    if (!entry.literal.load(std::memory_order_relaxed) && name[entry.size] == '\0' && m_constants.holds(name))
        entry.literal.store(name, std::memory_order_relaxed);
}

format::NameId Names::add(std::string_view name) {
    uint32_t hash = 2166136261;
    for (const char byte : name)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619;
    size_t place = hash & (m_indexSize - 1);
    for (; m_index[place] != format::kNoName; place = (place + 1) & (m_indexSize - 1)) {
        if (m_entries[m_index[place]].hash == hash && text(m_index[place]) == name)
            return m_index[place];
    }
    if (m_count == m_limit)
        return format::kNoName;
    const auto size = static_cast<uint32_t>(name.size());
    const char* copy = m_journal->define(format::Name{m_count + 1, size}, {name, std::string_view("\0", 1)});
    if (!copy)
        return format::kNoName;
    Entry& entry = m_entries[++m_count];
    entry.text = copy;
    entry.size = size;
    entry.hash = hash;
    return m_index[place] = m_count;
}

} // namespace statescope::hook
