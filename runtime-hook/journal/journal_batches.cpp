// JournalReader::read(): puts a journal's areas back into one stream. The game may overwrite any block at
// any time, so a block is first copied and then checked to have been whole.
#include "base/ordering.h"
#include "format/codec.h"
#include "journal/journal_reader.h"

namespace statescope::journal {
namespace {

/// The words of a JournalCursor. The first RingCount are the positions in the rings.
enum CursorWord { DefinitionsWord = RingCount, GapEndWord, BehindWord };

constexpr uint64_t kMaxPosition = uint64_t{1} << 62;

constexpr size_t headOffset(int ring) {
    return offsetof(Counters, heads) + sizeof(uint64_t) * static_cast<size_t>(ring);
}

} // namespace

bool JournalReader::isPast(const format::JournalCursor& cursor, uint64_t head) {
    return cursor.words[MainRing] > head;
}

Batch JournalReader::read(format::JournalCursor& cursor, size_t budget) {
    Batch batch;
    m_out.clear();
    if (m_file == platform::kNoHandle) {
        m_error.clear().add("no journal is open");
        batch.failed = true;
    } else if (!fill(cursor, budget > 0 ? budget : 1, batch)) {
        batch = {};
        batch.failed = true;
    }
    batch.records = base::view(m_out);
    return batch;
}

bool JournalReader::fill(format::JournalCursor& cursor, size_t budget, Batch& batch) {
    // The game writes on meanwhile, so the order of these reads matters: its life, its stamp, the main ring's
    // head, the other heads, the size of the definitions. Each then includes all that the earlier ones need:
    // the records up to the stamp, the details before a transition, and the names that a record uses.
    const Life gameLife = life();
    const format::Stamp stamp = progress();
    for (int ring = 0; ring < RingCount; ++ring) {
        Lane& lane = m_lanes[ring];
        lane.position = cursor.words[ring];
        lane.unread = {};
        if (!readWord(headOffset(ring), lane.limit))
            return false;
        if (lane.limit > kMaxPosition || lane.limit % 8 != 0 || lane.position > lane.limit)
            return damaged(kCountersOffset + headOffset(ring));
    }
    uint64_t defined = 0;
    if (!readWord(offsetof(Counters, definitionsUsed), defined) ||
        !readDefinitions(cursor.words[DefinitionsWord], defined, budget))
        return false;
    batch.more = true;
    if (cursor.words[DefinitionsWord] < defined)
        return true;

    Lane& main = m_lanes[MainRing];
    if (main.position < m_layout.rings[MainRing].oldest(main.limit)) {
        const Step crossed = crossGap(gameLife == Life::Alive && cursor.words[BehindWord] != 0);
        if (crossed != Step::Record) {
            cursor.words[BehindWord] = 1;
            return crossed != Step::Damaged;
        }
        cursor.words[GapEndWord] = main.position;
    }
    const Step step = merge(cursor.words[GapEndWord], m_out.size() + budget);
    for (int ring = 0; ring < RingCount; ++ring)
        cursor.words[ring] = m_lanes[ring].position;
    cursor.words[BehindWord] = step != Step::Dry;
    if (step != Step::Dry)
        return step != Step::Damaged;

    batch.more = false;
    batch.ended = gameLife != Life::Alive;
    const auto how = gameLife == Life::Exited ? format::EndKind::Exited : format::EndKind::Crashed;
    return emitRecord(format::Progress{stamp}) && (!batch.ended || emitRecord(format::End{how, 0, -1, 0}));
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

/// Returns Record if it stopped for the budget.
JournalReader::Step JournalReader::merge(uint64_t gapEnd, size_t budget) {
    Lane& main = m_lanes[MainRing];
    uint64_t due[RingCount] = {};
    // An Origin stays with the record that it belongs to.
    for (bool afterOrigin = false; afterOrigin || m_out.size() < budget;) {
        for (const RingIndex side : {DetailRing, PictureRing}) {
            const Step step =
                due[side] <= main.position ? mergeSide(side, gapEnd, budget, due[side]) : Step::Dry;
            if (step != Step::Dry)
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

/// Emits the ring's records that were written before the main ring's next one, and sets `due` to the main
/// position that its own next one waits for.
JournalReader::Step JournalReader::mergeSide(RingIndex ring, uint64_t gapEnd, size_t budget, uint64_t& due) {
    Lane& lane = m_lanes[ring];
    if (const uint64_t oldest = m_layout.rings[ring].oldest(lane.limit); lane.position < oldest)
        lane.position = oldest;
    for (;; advance(lane)) {
        const Step step = peek(ring);
        if (step != Step::Record) {
            due = UINT64_MAX;
            return step;
        }
        if (staysInJournal(lane.front.kind))
            continue;
        due = format::Fields(lane.front).take<uint64_t>();
        if (due > m_lanes[MainRing].position)
            return Step::Dry;
        if (m_out.size() >= budget)
            return Step::Record;
        // A detail from before the Gap describes a stack that is lost. A picture is still good.
        if ((due >= gapEnd || ring == PictureRing) && !deliver(lane.front.bytes))
            return Step::Damaged;
    }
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

/// Copies the rest of the block that the lane is in.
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
    if (lane.position < area.oldest(head))
        return Step::Lapped;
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
    if (!out.resize(size)) {
        m_error.clear().add("there is not enough memory to read the journal");
        return false;
    }
    base::keepOrder();
    if (platform::readAt(m_file, offset, out.data(), size))
        return true;
    m_error.clear().print("the journal cannot be read at byte %llu; it may have been cut short",
                          static_cast<unsigned long long>(offset));
    return false;
}

bool JournalReader::deliver(std::string_view bytes) {
    if (base::append(m_out, bytes))
        return true;
    m_error.clear().add("there is not enough memory to read the journal");
    return false;
}

template <class Body>
bool JournalReader::emitRecord(const Body& body, std::string_view tail) {
    const format::Header header = format::makeHeader(Body::kKind, format::recordSize<Body>(tail.size()));
    return deliver(format::bytesOf(&header)) && deliver(format::bytesOf(&body)) && deliver(tail);
}

} // namespace statescope::journal
