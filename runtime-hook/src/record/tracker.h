// Writes watched values and details: each change to a ring, and the latest to the current area, where no wrap
// of a ring can reach it.
#pragma once

#include "src/bounds.h"
#include "src/machine.h"

namespace statescope::hook {

class Recorder;

/// A place in the current area. The record follows it.
struct Cell {
    format::Header header;
    journal::Tracked tracked;
};

/// A Watch or a Detail, encoded.
class TrackedRecord {
public:
    static constexpr size_t kMaxSize = format::recordSize<format::Watch>(kMaxWatchTextSize);
    static_assert(format::recordSize<format::Detail>(kMaxDetailSize) <= kMaxSize);

    template <class Body>
    TrackedRecord(const Body& body, std::string_view text)
        : m_kind(Body::kKind), m_size(format::encode(m_bytes, body, {text})) {}

    format::Kind kind() const { return m_kind; }
    std::string_view bytes() const { return {m_bytes, m_size}; }

private:
    format::Kind m_kind;
    char m_bytes[kMaxSize];
    size_t m_size;
};

class Tracker {
public:
    /// For a change that goes to no ring.
    static constexpr journal::RingIndex kNoRing = journal::RingCount;

    explicit Tracker(Recorder& recorder) : m_recorder(recorder) {}

    /// Writes to the ring alone.
    void write(journal::RingIndex ring, const TrackedRecord& record);
    /// Writes to the ring, and makes the record the content of `cell`, which is null at first and while the
    /// area is full. `inPlace` is for a number that replaces a number: any mix of their words is then a
    /// record too.
    void update(Cell*& cell, journal::RingIndex ring, const TrackedRecord& record, bool inPlace = false);
    void release(Cell*& cell);

private:
    static constexpr size_t kCellSizes[] = {72, 104, 168, sizeof(Cell) + TrackedRecord::kMaxSize};
    static constexpr size_t kClassCount = sizeof kCellSizes / sizeof *kCellSizes;

    journal::Tracked next(journal::RingIndex ring, const TrackedRecord& record);
    Cell* take(const TrackedRecord& record);

    Recorder& m_recorder;
    uint64_t m_sequence = 0;
    uint64_t m_used = 0;
    /// By size: file offsets, chained through Tracked::journal; 0 ends a chain.
    uint64_t m_free[kClassCount] = {};
};

} // namespace statescope::hook
