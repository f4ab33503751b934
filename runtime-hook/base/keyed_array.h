// An array whose items are found by a number that each holds, in a time that does not grow with the array.
#pragma once

#include "base/array.h"

#include <cstdint>

namespace statescope::base {

/// `keyOf(item)` gives the number, which no two items share and which must not be changed in place.
template <class T, uint32_t (*keyOf)(const T&)>
class KeyedArray {
public:
    size_t size() const { return m_items.size(); }
    bool empty() const { return m_items.empty(); }
    const T* data() const { return m_items.data(); }
    const T* begin() const { return m_items.begin(); }
    const T* end() const { return m_items.end(); }
    T& operator[](size_t index) { return m_items[index]; }
    const T& operator[](size_t index) const { return m_items[index]; }

    T* find(uint32_t key) { return const_cast<T*>(static_cast<const KeyedArray*>(this)->find(key)); }

    const T* find(uint32_t key) const {
        if (!m_index.empty()) {
            const uint32_t number = m_index[placeOf(key)];
            return number != 0 ? &m_items[number - 1] : nullptr;
        }
        for (const T& item : m_items) {
            if (keyOf(item) == key)
                return &item;
        }
        return nullptr;
    }

    /// False if there is no memory.
    bool push(const T& item) {
        if ((size() >= kMostWithoutIndex && size() * 2 >= m_index.size() && !growIndex()) ||
            !m_items.push(item))
            return false;
        if (!m_index.empty())
            m_index[placeOf(keyOf(item))] = static_cast<uint32_t>(size());
        return true;
    }

    /// A short array keeps its order. In a long one the last item fills the hole.
    void erase(size_t index) {
        if (m_index.empty())
            return m_items.erase(index);
        const size_t last = size() - 1;
        removeFromIndex(keyOf(m_items[index]));
        if (index != last)
            m_index[placeOf(keyOf(m_items[last]))] = static_cast<uint32_t>(index + 1);
        m_items[index] = m_items[last];
        m_items.erase(last);
    }

    void clear() {
        m_items.clear();
        m_index.clear();
    }

private:
    static constexpr size_t kMostWithoutIndex = 32;

    size_t after(size_t place) const { return (place + 1) & (m_index.size() - 1); }

    /// Where the key is in the index, or where it would go.
    size_t placeOf(uint32_t key) const {
        const uint64_t hash = (key * uint64_t{0x9E3779B97F4A7C15}) >> 32;
        auto place = static_cast<size_t>(hash * m_index.size() >> 32);
        while (m_index[place] != 0 && keyOf(m_items[m_index[place] - 1]) != key)
            place = after(place);
        return place;
    }

    bool growIndex() {
        if (!m_index.resize(m_index.empty() ? kMostWithoutIndex * 4 : m_index.size() * 2))
            return false;
        std::memset(m_index.data(), 0, m_index.size() * sizeof(uint32_t));
        for (size_t i = 0; i < size(); ++i)
            m_index[placeOf(keyOf(m_items[i]))] = static_cast<uint32_t>(i + 1);
        return true;
    }

    /// The keys behind it may have passed over its place, so they are placed again.
    void removeFromIndex(uint32_t key) {
        size_t place = placeOf(key);
        m_index[place] = 0;
        for (place = after(place); m_index[place] != 0; place = after(place)) {
            const uint32_t number = m_index[place];
            m_index[place] = 0;
            m_index[placeOf(keyOf(m_items[number - 1]))] = number;
        }
    }

    Array<T> m_items;
    /// Empty while there are few items. Else their numbers, from 1, in a table that is at most half full.
    Array<uint32_t> m_index;
};

} // namespace statescope::base
