// JournalReader's merging: puts the records of the other rings, and of the current area, among the main
// ring's.
#include "journal/cursor_words.h"
#include "journal/journal_reader.h"

#include <algorithm>

namespace statescope::journal {

/// Returns Record if it stopped for the budget.
JournalReader::Step JournalReader::merge(format::JournalCursor& cursor, size_t budget, Batch& batch) {
    for (int ring = MainRing + 1; ring < RingCount; ++ring) {
        if (!findTurn(static_cast<RingIndex>(ring)))
            return Step::Damaged;
    }
    Lane& main = m_lanes[MainRing];
    uint64_t due = 0;
    // An Origin stays with the record that it belongs to.
    for (bool afterOrigin = false; afterOrigin || m_out.size() < budget;) {
        if (due <= main.position) {
            if (const Step step = mergeSides(cursor, budget, batch, due); step != Step::Dry)
                return step;
        }
        const Step step = peek(MainRing);
        if (step != Step::Record)
            return step;
        if (!staysInJournal(main.front.kind) && !deliver(main.front.bytes))
            return Step::Damaged;
        afterOrigin = main.front.kind == format::Kind::Origin;
        advance(main);
    }
    return Step::Record;
}

/// Emits what was written before the main ring's next record, and sets `due` to the main position that the
/// rest waits for.
JournalReader::Step JournalReader::mergeSides(format::JournalCursor& cursor, size_t budget, Batch& batch,
                                              uint64_t& due) {
    for (uint64_t lastSequence = 0;;) {
        auto ring = DispatchRing;
        for (int other = ring + 1; other < RingCount; ++other) {
            if (m_lanes[other].turn.isBefore(m_lanes[ring].turn))
                ring = static_cast<RingIndex>(other);
        }
        Lane& lane = m_lanes[ring];
        const format::Record current = frontOfCurrent();
        const bool isCurrent = !current.bytes.empty() && turnOf(current).isBefore(lane.turn);
        const Turn turn = isCurrent ? turnOf(current) : lane.turn;
        due = turn.mainPosition;
        if (due > m_lanes[MainRing].position)
            return Step::Dry;
        if (m_out.size() >= budget)
            return Step::Record;

        // A dispatch from before the Gap describes a stack that is lost. All else is still good.
        const bool wanted = isCurrent ? turn.sequence != lastSequence
                                      : ring != DispatchRing || due >= cursor.words[GapEndWord];
        if (wanted && !deliver(contentOf(isCurrent ? current : lane.front).bytes))
            return Step::Damaged;
        lastSequence = turn.sequence;
        if (isCurrent) {
            cursor.words[CurrentWord] = m_current.entries[m_current.next++].sequence;
            batch.currentCount += wanted ? 1 : 0;
            continue;
        }
        advance(lane);
        if (!findTurn(ring))
            return Step::Damaged;
    }
}

/// Moves the lane to its next record for the stream. False if the ring is damaged.
bool JournalReader::findTurn(RingIndex ring) {
    Lane& lane = m_lanes[ring];
    lane.turn = {};
    if (lane.unread.empty() && lane.position < lane.limit)
        lane.position = std::max(lane.position, m_layout.rings[ring].oldest(lane.limit));
    for (;;) {
        const Step step = peek(ring);
        if (step == Step::Lapped)
            continue;
        if (step != Step::Record)
            return step == Step::Dry;
        if (!contentOf(lane.front).bytes.empty())
            break;
        advance(lane);
    }
    if (const Turn turn = turnOf(lane.front); turn.sequence <= m_sequenceLimit)
        lane.turn = turn;
    return true;
}

JournalReader::Step JournalReader::peek(RingIndex ring) {
    Lane& lane = m_lanes[ring];
    if (lane.position == lane.limit)
        return Step::Dry;
    if (lane.unread.empty()) {
        if (const Step step = load(ring); step != Step::Record)
            return step;
    }
    if (format::frontRecord(lane.unread, lane.front) == format::Framing::Whole)
        return Step::Record;
    damaged(m_layout.rings[ring].offsetOf(lane.position));
    return Step::Damaged;
}

void JournalReader::advance(Lane& lane) {
    lane.position += lane.front.bytes.size();
    lane.unread.remove_prefix(lane.front.bytes.size());
}

/// What a stream gets for the record; nothing if it is the journal's own.
format::Record JournalReader::contentOf(const format::Record& record) {
    format::Record content = record;
    if (record.kind == Tracked::kKind &&
        format::frontRecord(base::bytesFrom(record.bytes, format::recordSize<Tracked>()), content) !=
            format::Framing::Whole)
        return {};
    return staysInJournal(content.kind) ? format::Record() : content;
}

JournalReader::Turn JournalReader::turnOf(const format::Record& record) {
    const format::Record content = contentOf(record);
    format::Fields fields(content);
    Turn turn;
    if (content.kind != format::Kind::Watch)
        turn.mainPosition = fields.take<uint64_t>();
    if (content.kind != format::Kind::Cost)
        turn.timeNs = fields.take<format::Stamp>().timeNs;
    if (record.kind == Tracked::kKind) {
        const auto tracked = format::Fields(record).take<Tracked>();
        turn.mainPosition = tracked.journal;
        turn.sequence = tracked.sequence;
    }
    return turn;
}

/// Has the batch take the entries of the current area whose sequence is above `after`.
bool JournalReader::openCurrent(uint64_t after) {
    if (after >= m_sequenceLimit)
        return true;
    if (m_current.sequence != m_sequenceLimit && !copyCurrent())
        return false;
    const auto isTaken = [after](const Current::Entry& entry) { return entry.sequence <= after; };
    m_current.next = static_cast<size_t>(
        std::partition_point(m_current.entries.begin(), m_current.entries.end(), isTaken) -
        m_current.entries.begin());
    return true;
}

/// An entry is whole if a second copy agrees with the first. One that is changing comes with a later batch.
bool JournalReader::copyCurrent() {
    constexpr size_t kCompareAtOnce = size_t{32} * 1024;
    m_current.sequence = 0;
    m_current.entries.clear();
    uint64_t used = 0;
    if (!readWord(offsetof(Counters, currentUsed), used))
        return false;
    if (used > m_layout.current.size)
        return damaged(kCountersOffset + offsetof(Counters, currentUsed));
    if (!fetch(m_layout.current.offset, used, m_current.bytes))
        return false;

    const std::string_view first = base::view(m_current.bytes);
    std::string_view second;
    format::Record entry;
    for (size_t at = 0; at < used; at += entry.bytes.size(), second.remove_prefix(entry.bytes.size())) {
        if (format::frontRecord(base::bytesFrom(first, at), entry) != format::Framing::Whole ||
            entry.kind != Tracked::kKind || entry.bytes.size() > kCompareAtOnce)
            return damaged(m_layout.current.offset + at);
        if (second.size() < entry.bytes.size()) {
            if (!fetch(m_layout.current.offset + at, std::min<size_t>(used - at, kCompareAtOnce), m_scratch))
                return false;
            second = base::view(m_scratch);
        }
        const uint64_t sequence = format::Fields(entry).take<Tracked>().sequence;
        if (sequence == 0 || sequence > m_sequenceLimit ||
            entry.bytes != base::firstBytes(second, entry.bytes.size()) || contentOf(entry).bytes.empty())
            continue;
        if (!m_current.entries.push({sequence, at}))
            return outOfMemory();
    }
    std::sort(
        m_current.entries.begin(), m_current.entries.end(),
        [](const Current::Entry& one, const Current::Entry& other) { return one.sequence < other.sequence; });
    m_current.sequence = m_sequenceLimit;
    return true;
}

/// Empty if the batch gets no more from the current area.
format::Record JournalReader::frontOfCurrent() const {
    format::Record record;
    if (m_current.next < m_current.entries.size())
        format::frontRecord(
            base::bytesFrom(base::view(m_current.bytes), m_current.entries[m_current.next].offset), record);
    return record;
}

} // namespace statescope::journal
