// JournalReader::read(): puts a journal's areas back into one stream. The game may overwrite any block at
// any time, so a block is first copied and then checked to have been whole.
#include "base/ordering.h"
#include "format/codec.h"
#include "journal/cursor_words.h"
#include "journal/journal_reader.h"

namespace statescope::journal {
namespace {

constexpr uint64_t kMaxPosition = uint64_t{1} << 62;

constexpr size_t headOffset(int ring) {
    const bool isFirst = ring < kFirstRingCount;
    return (isFirst ? offsetof(Counters, firstHeads) : offsetof(Counters, laterHeads)) +
           sizeof(uint64_t) * static_cast<size_t>(isFirst ? ring : ring - kFirstRingCount);
}

} // namespace

bool JournalReader::isPast(const format::JournalCursor& cursor, const Counters& then) {
    bool reachedAll = true;
    bool passedOne = false;
    for (int ring = 0; ring < RingCount; ++ring) {
        reachedAll &= cursor.words[wordOfRing(ring)] >= then.head(ring);
        passedOne |= cursor.words[wordOfRing(ring)] > then.head(ring);
    }
    return cursor.words[MainRing] > then.head(MainRing) || (reachedAll && passedOne);
}

Batch JournalReader::read(format::JournalCursor& cursor, size_t budget, bool withCurrent) {
    Batch batch;
    m_out.clear();
    if (m_file == platform::kNoHandle) {
        m_error.clear().add("no journal is open");
        batch.failed = true;
    } else if (!fill(cursor, budget > 0 ? budget : 1, withCurrent, batch)) {
        batch = {};
        batch.failed = true;
    }
    batch.records = base::view(m_out);
    return batch;
}

bool JournalReader::fill(format::JournalCursor& cursor, size_t budget, bool withCurrent, Batch& batch) {
    // The game writes on meanwhile, so the order of these reads matters: its life, its stamp, the main ring's
    // head, the sequence, the other heads, the size of the definitions. Each then includes all that the
    // earlier ones need: the records up to the stamp, the evidence before a transition, and the names in use.
    const Life gameLife = life();
    const format::Stamp stamp = progress();
    uint64_t defined = 0;
    if (!readLimits(cursor) || !readWord(offsetof(Counters, definitionsUsed), defined) ||
        !readDefinitions(cursor.words[DefinitionsWord], defined, budget))
        return false;
    batch.more = true;
    if (cursor.words[DefinitionsWord] < defined)
        return true;

    Lane& main = m_lanes[MainRing];
    withCurrent |= gameLife != Life::Alive || cursor.words[BehindWord] != 0;
    if (main.position < m_layout.rings[MainRing].oldest(main.limit)) {
        const Step crossed = crossGap(gameLife == Life::Alive && cursor.words[BehindWord] != 0);
        if (crossed != Step::Record) {
            cursor.words[BehindWord] = 1;
            return crossed != Step::Damaged;
        }
        cursor.words[GapEndWord] = main.position;
        // The stacks after a Gap have new visits, which need their details again.
        cursor.words[CurrentWord] = m_lanes[DetailRing].position = 0;
        withCurrent = true;
    }
    // A game that was killed in the middle of a call may have a whole entry that it did not count.
    if (gameLife != Life::Alive && m_sequenceLimit < UINT64_MAX)
        ++m_sequenceLimit;
    m_current.next = SIZE_MAX;
    if (withCurrent && !openCurrent(cursor.words[CurrentWord]))
        return false;
    const Step step = merge(cursor, m_out.size() + budget, batch);
    for (int ring = 0; ring < RingCount; ++ring)
        cursor.words[wordOfRing(ring)] = m_lanes[ring].position;
    cursor.words[BehindWord] = step != Step::Dry;
    if (step != Step::Dry)
        return step != Step::Damaged;

    batch.more = false;
    batch.ended = gameLife != Life::Alive;
    const auto how = gameLife == Life::Exited ? format::EndKind::Exited : format::EndKind::Crashed;
    return emitRecord(format::Progress{stamp}) && (gameLife != Life::Crashed || readSignal()) &&
           (!batch.ended || emitRecord(format::End{how, 0, -1, 0}));
}

bool JournalReader::readLimits(const format::JournalCursor& cursor) {
    for (int ring = 0; ring < RingCount; ++ring) {
        Lane& lane = m_lanes[ring];
        lane.position = cursor.words[wordOfRing(ring)];
        lane.unread = {};
        lane.limit = 0;
        if (m_layout.rings[ring].blockCount != 0 && !readWord(headOffset(ring), lane.limit))
            return false;
        if (lane.limit > kMaxPosition || lane.limit % 8 != 0 || lane.position > lane.limit)
            return damaged(kCountersOffset + headOffset(ring));
        if (ring == MainRing && !readWord(offsetof(Counters, sequence), m_sequenceLimit))
            return false;
    }
    return true;
}

bool JournalReader::readSignal() {
    const Counters last = counters();
    if (last.signalUsed == 0 || last.frame > last.signalLastFrame)
        return true;
    if (last.signalUsed > m_layout.signal.size)
        return damaged(kCountersOffset + offsetof(Counters, signalUsed));
    if (!fetch(m_layout.signal.offset, last.signalUsed, m_scratch))
        return false;
    format::Record record;
    for (std::string_view rest = base::view(m_scratch); !rest.empty();
         rest.remove_prefix(record.bytes.size())) {
        if (format::frontRecord(rest, record) != format::Framing::Whole ||
            (record.kind != format::Kind::Name && record.kind != format::Kind::Failure))
            return damaged(m_layout.signal.offset + last.signalUsed - rest.size());
    }
    return deliver(base::view(m_scratch));
}

bool JournalReader::readDefinitions(uint64_t& position, uint64_t limit, size_t budget) {
    if (limit == 0 || limit > m_layout.definitions.size || position > limit)
        return damaged(kCountersOffset + offsetof(Counters, definitionsUsed));
    // No definition is larger than this, so each batch makes progress.
    constexpr size_t kLeast = size_t{64} * 1024;
    const uint64_t wanted = budget > kLeast ? budget : kLeast;
    const bool all = limit - position <= wanted;
    if (!fetch(m_layout.definitions.offset + position, all ? limit - position : wanted, m_scratch))
        return false;
    for (std::string_view rest = base::view(m_scratch); !rest.empty();) {
        format::Record record;
        const format::Framing framing = format::frontRecord(rest, record);
        if (framing == format::Framing::Incomplete && !all && rest.size() < m_scratch.size())
            break;
        if (framing != format::Framing::Whole || staysInJournal(record.kind))
            return damaged(m_layout.definitions.offset + position);
        if (!deliver(record.bytes))
            return false;
        position += record.bytes.size();
        rest.remove_prefix(record.bytes.size());
    }
    return true;
}

/// With `skipAhead` it also skips the oldest quarter of the ring, which the writer would overwrite next.
JournalReader::Step JournalReader::crossGap(bool skipAhead) {
    const RingArea& area = m_layout.rings[MainRing];
    Lane& main = m_lanes[MainRing];
    main.position =
        area.oldest(main.limit) + (skipAhead ? uint64_t{area.blockCount / 4} * area.blockSize : 0);
    const Step step = load(MainRing);
    if (step != Step::Record)
        return step;
    BlockStart start{};
    std::memcpy(&start, main.unread.data() + sizeof(format::Header), sizeof start);
    const bool done =
        emitRecord(format::Gap{start.at, start.transitionsBefore}) && readIdleStacks(main.position);
    return done ? Step::Record : Step::Damaged;
}

/// The stacks of the instances that have no checkpoint from `start` on. The writer raises a slot's position
/// before it changes the slot, so a copy is whole if the position is still below `start` afterwards.
bool JournalReader::readIdleStacks(uint64_t start) {
    uint64_t used = 0;
    if (!readWord(offsetof(Counters, tableUsed), used))
        return false;
    if (used > m_layout.table.size)
        return damaged(kCountersOffset + offsetof(Counters, tableUsed));
    base::Bytes first;
    base::Bytes second;
    if (!fetch(m_layout.table.offset, used, first) || !fetch(m_layout.table.offset, used, second))
        return false;

    format::Record slot;
    for (size_t at = 0; at < used; at += slot.bytes.size()) {
        if (format::frontRecord(base::bytesFrom(base::view(first), at), slot) != format::Framing::Whole ||
            slot.kind != format::Kind::Stack || slot.bytes.size() < format::recordSize<format::Stack>())
            return damaged(m_layout.table.offset + at);
        const auto stack = format::Fields(slot).take<format::Stack>();
        format::Stack later{};
        std::memcpy(&later, second.data() + at + sizeof(format::Header), sizeof later);
        if (stack.instance == 0 || later.instance != stack.instance || later.journal[0] >= start)
            continue;
        if (!emitSlot(slot, m_layout.table.offset + at))
            return false;
    }
    return true;
}

bool JournalReader::emitSlot(const format::Record& slot, uint64_t offset) {
    format::Fields fields(slot);
    auto stack = fields.take<format::Stack>();
    const std::string_view layers = fields.text(stack.depth * sizeof(format::StackLayer));
    const bool hasIdentity = (stack.flags & kSlotHasIdentity) != 0;
    stack.flags &= static_cast<uint16_t>(~kSlotHasIdentity);
    if (!fields.ok())
        return damaged(offset);
    if (!hasIdentity)
        return emitRecord(stack, layers);

    format::Identity identity{};
    std::memcpy(&identity, slot.bytes.data() + slot.bytes.size() - sizeof identity, sizeof identity);
    if (identity.labelSize > fields.remaining() || slotIdentitySize(identity.labelSize) > fields.remaining())
        return damaged(offset);
    const size_t size = slotIdentitySize(identity.labelSize);
    const std::string_view end = base::bytesFrom(slot.bytes, slot.bytes.size() - size);
    return emitRecord(stack, layers) && emitRecord(identity, base::firstBytes(end, size - sizeof identity));
}

/// Copies the rest of the block that the lane is in. Any lane but the main one moves on if it was lapped.
JournalReader::Step JournalReader::load(RingIndex ring) {
    Lane& lane = m_lanes[ring];
    const RingArea& area = m_layout.rings[ring];
    const uint64_t within = lane.position % area.blockSize;
    const uint64_t blockEnd = lane.position - within + area.blockSize;
    const uint64_t offset = area.offsetOf(lane.position);
    uint64_t head = 0;
    if (!fetch(offset, (blockEnd < lane.limit ? blockEnd : lane.limit) - lane.position, lane.block) ||
        !readWord(headOffset(ring), head))
        return Step::Damaged;
    if (lane.position < area.oldest(head)) {
        // A flood in another ring must not keep the reader from the transitions.
        if (ring != MainRing)
            lane.position = area.oldest(head) < lane.limit ? area.oldest(head) : lane.limit;
        return Step::Lapped;
    }
    lane.unread = base::view(lane.block);
    if (within != 0)
        return Step::Record;

    format::Record record;
    if (format::frontRecord(lane.unread, record) == format::Framing::Whole &&
        record.kind == BlockStart::kKind) {
        format::Fields fields(record);
        if (fields.take<BlockStart>().position == lane.position && fields.ok())
            return Step::Record;
    }
    damaged(offset);
    return Step::Damaged;
}

bool JournalReader::readWord(size_t offset, uint64_t& word) {
    return fetch(kCountersOffset + offset, sizeof word, m_scratch) &&
           std::memcpy(&word, m_scratch.data(), sizeof word);
}

/// Reads rather than maps: a mapped file that is cut short would raise SIGBUS.
bool JournalReader::fetch(uint64_t offset, size_t size, base::Bytes& out) {
    if (!out.resize(size))
        return outOfMemory();
    base::keepOrder();
    if (platform::readAt(m_file, offset, out.data(), size))
        return true;
    m_error.clear().print("the journal cannot be read at byte %llu; it may have been cut short",
                          static_cast<unsigned long long>(offset));
    return false;
}

bool JournalReader::deliver(std::string_view bytes) {
    return base::append(m_out, bytes) || outOfMemory();
}

bool JournalReader::outOfMemory() {
    m_error.clear().add("there is not enough memory to read the journal");
    return false;
}

template <class Body>
bool JournalReader::emitRecord(const Body& body, std::string_view tail) {
    const format::Header header = format::makeHeader(Body::kKind, format::recordSize<Body>(tail.size()));
    return deliver(format::bytesOf(&header)) && deliver(format::bytesOf(&body)) && deliver(tail);
}

} // namespace statescope::journal
