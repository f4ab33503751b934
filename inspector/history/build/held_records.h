// After a Gap, an instance's details and values may come before its Stack. They wait here.
#pragma once

#include "format/codec.h"

#include <string>
#include <unordered_map>

namespace inspector {

class HeldRecords {
public:
    /// Drops the record once too much is waiting: some instances never come.
    template <class Body>
    void add(const Body& body, std::string_view text) {
        const size_t size = format::recordSize<Body>(text.size());
        if (m_size + size > kMostBytes)
            return;
        m_size += size;
        format::append(m_records[body.instance], body, {text});
    }

    /// Whole records, oldest first.
    std::string take(uint32_t instance) {
        auto found = m_records.extract(instance);
        if (!found)
            return {};
        m_size -= found.mapped().size();
        return std::move(found.mapped());
    }

private:
    static constexpr size_t kMostBytes = size_t{32} << 20;

    std::unordered_map<uint32_t, std::string> m_records;
    size_t m_size = 0;
};

} // namespace inspector
