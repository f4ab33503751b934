// A hash table from small keys to indexes, for the look-ups that every transition needs. It only grows.
#pragma once

#include "base/shared_vector.h"

namespace inspector {

/// std::unordered_map divides and follows two pointers for each look-up, which took a quarter of the time of
/// reading a recording. `Hash` need not mix its bits.
template <class Key, class Hash = std::hash<Key>>
class IndexMap {
public:
    /// kNone if there is none.
    Index find(const Key& key) const { return m_slots[placeOf(key)].index; }

    /// The key must be new, and the index not kNone.
    void add(const Key& key, Index index) {
        if (++m_count * 4 > m_slots.size()) {
            std::vector<Slot> old(m_slots.size() * 2);
            old.swap(m_slots);
            --m_shift;
            for (const Slot& slot : old) {
                if (slot.index != kNone)
                    m_slots[placeOf(slot.key)] = slot;
            }
        }
        m_slots[placeOf(key)] = {key, index};
    }

private:
    struct Slot {
        Key key{};
        Index index = kNone;
    };
    static constexpr int kFirstBits = 8;

    /// The key's slot, or the free one where it belongs.
    size_t placeOf(const Key& key) const {
        size_t place = uint64_t{Hash()(key)} * 0x9E3779B97F4A7C15U >> m_shift;
        while (m_slots[place].index != kNone && !(m_slots[place].key == key))
            place = (place + 1) & (m_slots.size() - 1);
        return place;
    }

    std::vector<Slot> m_slots = std::vector<Slot>(size_t{1} << kFirstBits);
    int m_shift = 64 - kFirstBits;
    size_t m_count = 0;
};

} // namespace inspector
