// Handing out and filling the cells of the current area.
#include "src/record/tracker.h"

#include "src/record/recorder.h"

namespace statescope::hook {

journal::Tracked Tracker::next(journal::RingIndex ring, const TrackedRecord& record) {
    const journal::Tracked tracked{m_recorder.mainRing().head(), ++m_sequence};
    if (ring != kNoRing)
        m_recorder.write(tracked, {record.bytes()}, ring);
    return tracked;
}

void Tracker::write(journal::RingIndex ring, const TrackedRecord& record) {
    base::publish(m_recorder.journal.counters().sequence, next(ring, record).sequence);
}

void Tracker::update(Cell*& cell, journal::RingIndex ring, const TrackedRecord& record, bool inPlace) {
    // Otherwise the old cell stays whole until the new one is, if there is room for both.
    Cell* target = inPlace && cell ? cell : take(record);
    if (!target && cell) {
        release(cell);
        target = take(record);
    }
    const journal::Tracked tracked = next(ring, record);
    if (target) {
        std::memcpy(target + 1, record.bytes().data(), record.bytes().size());
        target->tracked.journal = tracked.journal;
        base::publish(target->tracked.sequence, tracked.sequence);
    }
    base::publish(m_recorder.journal.counters().sequence, tracked.sequence);
    if (cell != target)
        release(cell);
    cell = target;
    if (!target)
        m_recorder.note(Limit::Current);
}

void Tracker::release(Cell*& cell) {
    if (!cell)
        return;
    size_t sizeClass = 0;
    while (sizeClass + 1 < kClassCount && kCellSizes[sizeClass] < format::sizeOf(cell->header))
        ++sizeClass;
    base::publish(cell->tracked.sequence, 0);
    cell->tracked.journal = m_free[sizeClass];
    m_free[sizeClass] = static_cast<uint64_t>(reinterpret_cast<char*>(cell) - m_recorder.journal.memory());
    cell = nullptr;
    base::publish(m_recorder.journal.counters().sequence, ++m_sequence);
}

Cell* Tracker::take(const TrackedRecord& record) {
    JournalWriter& journal = m_recorder.journal;
    const journal::Area& area = journal.layout().current;
    size_t sizeClass = 0;
    while (kCellSizes[sizeClass] < sizeof(Cell) + record.bytes().size())
        ++sizeClass;
    // The last quarter is kept for details.
    const uint64_t room = record.kind() == format::Kind::Detail ? area.size : area.size / 4 * 3;
    if (m_free[sizeClass] == 0 && m_used + kCellSizes[sizeClass] <= room) {
        auto* cell = reinterpret_cast<Cell*>(journal.memory() + area.offset + m_used);
        cell->header = format::makeHeader(journal::Tracked::kKind, kCellSizes[sizeClass]);
        m_used += kCellSizes[sizeClass];
        base::publish(journal.counters().currentUsed, m_used);
        return cell;
    }
    for (; sizeClass < kClassCount; ++sizeClass) {
        if (m_free[sizeClass] != 0) {
            auto* cell = reinterpret_cast<Cell*>(journal.memory() + m_free[sizeClass]);
            m_free[sizeClass] = cell->tracked.journal;
            return cell;
        }
    }
    return nullptr;
}

} // namespace statescope::hook
