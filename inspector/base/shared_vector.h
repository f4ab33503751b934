// A vector whose copies are cheap snapshots.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

namespace inspector {

using Index = uint32_t;
constexpr Index kNone = UINT32_MAX;

/// Copying costs one reference count. One thread may go on appending to and editing the original while
/// others read their copies: an append goes past their end, and an edit copies the chunk that it touches.
template <class T>
class SharedVector {
public:
    Index size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    const T& operator[](Index i) const { return (*(*m_chunks)[i / kChunk])[i % kChunk]; }
    const T& back() const { return (*this)[m_size - 1]; }

    /// Returns the new item's index.
    Index append(T item) {
        const Index offset = m_size % kChunk;
        if (offset == 0) {
            ownChunks().push_back(copyOf({}, 0, m_size == 0 ? 2 : kChunk));
        } else if (const Chunk& last = *m_chunks->back();
                   last.size() != offset || last.capacity() == offset) {
            auto grown = copyOf(last, offset, std::min(offset * 2, kChunk));
            ownChunks().back() = std::move(grown);
        }
        m_chunks->back()->push_back(std::move(item));
        return m_size++;
    }

    /// The reference lasts until the next append or copy.
    T& edit(Index i) {
        std::shared_ptr<Chunk>& chunk = ownChunks()[i / kChunk];
        if (isShared(chunk))
            chunk = copyOf(*chunk, std::min(m_size - i / kChunk * kChunk, kChunk), chunk->capacity());
        return (*chunk)[i % kChunk];
    }

    /// The number of leading items that meet `test`, which must hold for a prefix only.
    template <class Test>
    Index countWhile(Test test) const {
        Index low = 0;
        for (Index high = m_size; low < high;) {
            const Index middle = low + (high - low) / 2;
            if (test((*this)[middle]))
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    struct Iterator {
        const SharedVector* vector;
        Index index;
        const T& operator*() const { return (*vector)[index]; }
        void operator++() { ++index; }
        bool operator!=(const Iterator& other) const { return index != other.index; }
    };
    Iterator begin() const { return {this, 0}; }
    Iterator end() const { return {this, m_size}; }

private:
    using Chunk = std::vector<T>;
    using Chunks = std::vector<std::shared_ptr<Chunk>>;
    static constexpr Index kChunk = std::is_trivially_copyable_v<T> ? 2048 : 32;

    template <class U>
    static bool isShared(const std::shared_ptr<U>& pointer) {
        const bool shared = pointer.use_count() > 1;
        // Pairs with the release by which another thread dropped its copy.
        std::atomic_thread_fence(std::memory_order_acquire);
        return shared;
    }

    static std::shared_ptr<Chunk> copyOf(const Chunk& chunk, Index count, size_t capacity) {
        auto copy = std::make_shared<Chunk>();
        copy->reserve(capacity);
        copy->assign(chunk.begin(), chunk.begin() + count);
        return copy;
    }

    Chunks& ownChunks() {
        if (!m_chunks)
            m_chunks = std::make_shared<Chunks>();
        else if (isShared(m_chunks))
            m_chunks = std::make_shared<Chunks>(*m_chunks);
        return *m_chunks;
    }

    std::shared_ptr<Chunks> m_chunks;
    Index m_size = 0;
};

} // namespace inspector
