// A growable array on malloc. The hook cannot use std::vector: it must not throw when memory runs out, call
// the game's operator new, or make a C game link the C++ runtime.
#pragma once

#include "base/speed.h"

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace statescope::base {

template <class T, size_t Inside>
struct ArrayRoom {
    size_t capacity = Inside;
    T items[Inside];

    T* inside() { return items; }
};

template <class T>
struct ArrayRoom<T, 0> {
    size_t capacity = 0;

    T* inside() { return nullptr; }
};

/// Whatever makes it grow returns false or null when there is no memory, and changes nothing. Up to `Inside`
/// items lie in the array itself, where reading them misses no other page.
template <class T, size_t Inside = 0>
class Array {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Array() { m_items = m_room.inside(); }
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { std::free(allocated()); }

    size_t size() const { return m_size; }
    size_t capacity() const { return m_room.capacity; }
    bool empty() const { return m_size == 0; }
    T* data() { return m_items; }
    const T* data() const { return m_items; }
    T* begin() { return m_items; }
    T* end() { return m_items + m_size; }
    const T* begin() const { return m_items; }
    const T* end() const { return m_items + m_size; }
    T& operator[](size_t index) { return m_items[index]; }
    const T& operator[](size_t index) const { return m_items[index]; }

    bool reserve(size_t count) { return !STATESCOPE_RARELY(count > m_room.capacity) || reallocate(count); }

    /// New items are left as they come.
    bool resize(size_t count) {
        if (!reserve(count))
            return false;
        m_size = count;
        return true;
    }

    void resizeWithinCapacity(size_t count) { m_size = count; }

    T* extend(size_t count) { return resize(m_size + count) ? end() - count : nullptr; }

    bool append(const T* items, size_t count) {
        if (count == 0)
            return true;
        T* room = extend(count);
        if (room)
            std::memcpy(room, items, count * kItemSize);
        return room != nullptr;
    }

    bool push(const T& item) { return append(&item, 1); }

    bool insert(size_t index, const T& item) {
        if (!extend(1))
            return false;
        std::memmove(m_items + index + 1, m_items + index, (m_size - index - 1) * kItemSize);
        m_items[index] = item;
        return true;
    }

    void erase(size_t index, size_t count = 1) {
        if (count == 0)
            return;
        m_size -= count;
        std::memmove(m_items + index, m_items + index + count, (m_size - index) * kItemSize);
    }

    template <class Predicate>
    void eraseIf(Predicate shouldErase) {
        size_t kept = 0;
        for (size_t i = 0; i < m_size; ++i) {
            if (!shouldErase(m_items[i]))
                m_items[kept++] = m_items[i];
        }
        m_size = kept;
    }

    void clear() { m_size = 0; }

private:
    static constexpr size_t kItemSize = sizeof(T); // NOLINT(bugprone-sizeof-expression): T may be a pointer

    T* allocated() { return m_items != m_room.inside() ? m_items : nullptr; }

    STATESCOPE_OUT_OF_LINE bool reallocate(size_t count) {
        const size_t grown = m_room.capacity + m_room.capacity / 2;
        const size_t capacity = count > grown ? count : grown;
        void* items = std::realloc(allocated(), capacity * kItemSize);
        if (!items)
            return false;
        if constexpr (Inside > 0) {
            if (m_room.capacity == Inside)
                std::memcpy(items, m_room.inside(), m_size * kItemSize);
        }
        m_items = static_cast<T*>(items);
        m_room.capacity = capacity;
        return true;
    }

    T* m_items = nullptr;
    size_t m_size = 0;
    ArrayRoom<T, Inside> m_room;
};

using Bytes = Array<char>;

inline std::string_view view(const Bytes& bytes) {
    return {bytes.data(), bytes.size()};
}

inline bool append(Bytes& bytes, std::string_view more) {
    return bytes.append(more.data(), more.size());
}

} // namespace statescope::base
