// A hash map from a few small numbers to a plain value. Entries are never removed.
#pragma once

#include <cstdint>
#include <cstdlib>

namespace statescope::base {

struct Key {
    uint32_t a;
    uint32_t b;
    uint32_t c;

    bool operator==(const Key& other) const { return a == other.a && b == other.b && c == other.c; }
};

template <class Value>
class KeyMap {
public:
    KeyMap() = default;
    KeyMap(const KeyMap&) = delete;
    KeyMap& operator=(const KeyMap&) = delete;
    ~KeyMap() { std::free(m_slots); }

    /// Valid until the next add().
    Value* find(Key key) {
        Slot* slot = m_slots ? place(m_slots, m_capacity, key) : nullptr;
        return slot && slot->used ? &slot->value : nullptr;
    }

    /// The key's value, all zeros if it is new. Null if there is no room.
    Value* add(Key key) {
        if (Value* value = find(key))
            return value;
        if (m_size * 4 >= m_capacity * 3 && !grow())
            return nullptr;
        Slot* slot = place(m_slots, m_capacity, key);
        slot->key = key;
        slot->used = true;
        ++m_size;
        return &slot->value;
    }

private:
    static constexpr size_t kMaxCapacity = size_t{1} << 15;

    struct Slot {
        Key key;
        bool used;
        Value value;
    };

    static Slot* place(Slot* slots, size_t capacity, Key key) {
        constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
        size_t index = static_cast<size_t>((((key.a * kOdd + key.b) * kOdd + key.c) * kOdd) >> 40);
        for (;; ++index) {
            Slot* slot = &slots[index & (capacity - 1)];
            if (!slot->used || slot->key == key)
                return slot;
        }
    }

    bool grow() {
        const size_t capacity = m_capacity ? m_capacity * 2 : 32;
        auto* slots =
            capacity <= kMaxCapacity ? static_cast<Slot*>(std::calloc(capacity, sizeof(Slot))) : nullptr;
        if (!slots)
            return false;
        for (size_t i = 0; i < m_capacity; ++i) {
            if (m_slots[i].used)
                *place(slots, capacity, m_slots[i].key) = m_slots[i];
        }
        std::free(m_slots);
        m_slots = slots;
        m_capacity = capacity;
        return true;
    }

    Slot* m_slots = nullptr;
    size_t m_capacity = 0;
    size_t m_size = 0;
};

} // namespace statescope::base
