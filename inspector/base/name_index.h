// Finds an item of a table by its name, in constant time. Like the table, it is cheap to copy.
#pragma once

#include "base/shared_vector.h"

#include <string_view>

namespace inspector {

/// For a SharedVector of items whose `name`s differ and never change.
class NameIndex {
public:
    /// kNone if there is none.
    template <class Table>
    Index find(const Table& table, std::string_view name) const {
        return m_slots.empty() ? kNone : m_slots[placeOf(table, name)];
    }

    /// Call it after each append to the table.
    template <class Table>
    void addLast(const Table& table) {
        Index first = table.size() - 1;
        if (table.size() * 2 > m_slots.size()) {
            m_slots = {};
            while (m_slots.size() < table.size() * 4)
                m_slots.append(kNone);
            first = 0;
        }
        for (Index item = first; item < table.size(); ++item)
            m_slots.edit(placeOf(table, table[item].name)) = item;
    }

private:
    /// The name's slot, or the free one where it belongs.
    template <class Table>
    Index placeOf(const Table& table, std::string_view name) const {
        auto place = static_cast<Index>(std::hash<std::string_view>()(name) % m_slots.size());
        while (m_slots[place] != kNone && table[m_slots[place]].name != name)
            place = (place + 1) % m_slots.size();
        return place;
    }

    SharedVector<Index> m_slots;
};

} // namespace inspector
