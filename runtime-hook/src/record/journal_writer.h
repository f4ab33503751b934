// Writes the journal's areas, so that they can be read whichever instruction the game stops at.
#pragma once

#include "base/ordering.h"
#include "format/codec.h"
#include "journal/layout.h"

namespace statescope::hook {

class Ring {
public:
    void attach(char* file, const journal::RingArea& area, uint64_t& head);

    bool fits(size_t size) const { return size <= static_cast<size_t>(m_blockEnd - m_next); }
    /// Pads out this block and overwrites the oldest.
    void beginBlock(format::Stamp at, uint64_t transitionsBefore);

    /// It must fit. Readers see it after publish().
    template <class Body>
    void put(const Body& body, format::Tails tails = {}) {
        take(format::encode(m_next, body, tails));
    }

    /// For a record that the caller lays out itself.
    char* take(size_t size) {
        m_head += size;
        m_next += size;
        return m_next - size;
    }

    void publish() { base::publish(*m_published, m_head); }

    const char* next() const { return m_next; }
    uint64_t head() const { return m_head; }
    uint64_t blockStart() const { return m_blockStart; }
    bool stillHolds(uint64_t position) const { return position >= m_area.oldest(m_head); }

private:
    char* m_next = nullptr;
    char* m_blockEnd = nullptr;
    uint64_t m_head = 0;
    uint64_t m_blockStart = 0;
    uint64_t* m_published = nullptr;
    char* m_file = nullptr;
    journal::RingArea m_area{};
};

/// A Stack record in the table, with room for more layers than it has.
struct Slot {
    format::Header header;
    format::Stack stack;

    format::StackLayer* layers() { return reinterpret_cast<format::StackLayer*>(this + 1); }
    char* end() { return reinterpret_cast<char*>(this) + format::sizeOf(header); }
};

class JournalWriter {
public:
    /// Divides the hook's memory among the areas, keeping some back for the heap.
    static journal::Layout plan(uint64_t memoryMib);
    /// `file` is zeroed memory of the layout's size.
    /// `header`, if given, is another address of its first page.
    void attach(char* file, const journal::Layout& layout, char* header = nullptr);

    journal::Counters& counters() const { return *m_counters; }
    Ring& ring(journal::RingIndex index) { return m_rings[index]; }
    const journal::Layout& layout() const { return m_layout; }
    char* header() const { return reinterpret_cast<char*>(m_counters) - journal::kCountersOffset; }
    char* memory() const { return m_file; }

    /// Returns where the record's tail went, or null if the area is full. Notes have a reserve of their own.
    template <class Body>
    const char* define(const Body& body, format::Tails tails = {}) {
        const size_t reserve = Body::kKind == format::Kind::Note ? 0 : kNoteReserve;
        if (m_defined + format::recordSize<Body>(format::tailSize(tails)) + reserve >
            m_layout.definitions.size)
            return nullptr;
        char* record = m_file + m_layout.definitions.offset + m_defined;
        m_defined += format::encode(record, body, tails);
        base::publish(m_counters->definitionsUsed, m_defined);
        return record + format::recordSize<Body>();
    }

    /// A slot for at least `depth` layers, with `capacity` set to how many; null if the table is full.
    Slot* takeSlot(size_t depth, size_t& capacity);
    void releaseSlot(Slot* slot);

private:
    static constexpr size_t kNoteReserve = 4096;
    /// Class n holds 2 << n layers. The last is for the deepest stack with an identity.
    static constexpr size_t kSlotClasses = 11;
    static_assert(size_t{2} << (kSlotClasses - 2) == format::kMaxDepth);

    journal::Counters* m_counters = nullptr;
    Ring m_rings[journal::RingCount];
    char* m_file = nullptr;
    journal::Layout m_layout{};
    uint64_t m_defined = 0;
    uint64_t m_tableUsed = 0;
    /// File offsets, chained through Stack::journal[1]; 0 ends a chain.
    uint64_t m_freeSlots[kSlotClasses] = {};
};

} // namespace statescope::hook
