// Laying out a journal, beginning its rings' blocks and handing out the table's slots.
#include "src/record/journal_writer.h"

#include "src/bounds.h"

#include <algorithm>

namespace statescope::hook {
namespace {

constexpr uint32_t kBlockSize = 64 * 1024;
/// Enough for a Dispatch of the deepest stack.
constexpr uint32_t kDispatchBlockSize = 32 * 1024;
/// For names and clients' buffers.
constexpr uint64_t kHeapReserve = uint64_t{896} * 1024;
constexpr uint32_t kPictureBlockSize = format::recordSize<journal::BlockStart>() +
                                       format::recordSize<format::Picture>(size_t{kPicturePixels} * 3);

constexpr size_t slotSize(size_t slotClass) {
    return sizeof(Slot) + (size_t{2} << slotClass) * sizeof(format::StackLayer);
}

} // namespace

void Ring::attach(char* file, const journal::RingArea& area, uint64_t& head) {
    m_file = file;
    m_area = area;
    m_published = &head;
}

void Ring::beginBlock(format::Stamp at, uint64_t transitionsBefore) {
    if (const auto rest = static_cast<size_t>(m_blockEnd - m_next); rest > 0) {
        const format::Header padding = format::makeHeader(format::Kind::Padding, rest);
        std::memcpy(take(rest), &padding, sizeof padding);
    }
    // This tells readers that the oldest block is no longer whole.
    publish();
    m_blockStart = m_head;
    m_next = m_file + m_area.offsetOf(m_head);
    m_blockEnd = m_next + m_area.blockSize;
    put(journal::BlockStart{m_head, at, transitionsBefore});
    publish();
}

journal::Layout JournalWriter::plan(uint64_t memoryMib) {
    const uint64_t sixteenth = memoryMib << 16;
    journal::Layout layout{};
    std::memcpy(layout.magic, journal::kMagic, sizeof layout.magic);
    layout.major = format::kMajorVersion;
    layout.minor = format::kMinorVersion;
    layout.version = journal::kLayoutVersion;

    uint64_t end = journal::kHeaderSize;
    const auto area = [&end](uint64_t size) {
        end += size;
        return journal::Area{end - size, size};
    };
    const auto ring = [&area](uint64_t size, uint32_t blockSize) {
        const auto count = static_cast<uint32_t>(size / blockSize);
        return journal::RingArea{area(uint64_t{count} * blockSize).offset, blockSize, count};
    };
    const auto smallRing = [&ring](uint64_t size) {
        return ring(size, static_cast<uint32_t>(std::min<uint64_t>(size / 16, kBlockSize / 4)));
    };
    layout.definitions = area(sixteenth);
    layout.table = area(std::min(sixteenth * 3 / 2, journal::kMaxTableSize));
    layout.rings[journal::MainRing] = ring(sixteenth * 7, kBlockSize);
    layout.rings[journal::DispatchRing] = ring(sixteenth * 5 / 8, kDispatchBlockSize);
    layout.rings[journal::LogRing] = smallRing(sixteenth * 5 / 8);
    layout.rings[journal::InputRing] = smallRing(sixteenth / 16);
    for (const journal::RingIndex index : {journal::DetailRing, journal::ValueRing, journal::SampleRing})
        layout.rings[index] = smallRing(sixteenth / 8);
    layout.current = area(std::min(sixteenth * 3 / 8, journal::kMaxCurrentSize));
    layout.signal = area(journal::kSignalAreaSize);
    // Pictures get what is left.
    const uint64_t total = memoryMib << 20;
    const uint64_t left = total - std::min(total, end + kHeapReserve);
    layout.rings[journal::PictureRing] =
        ring(std::clamp(left, uint64_t{4} * kPictureBlockSize, sixteenth * 7 / 2), kPictureBlockSize);
    layout.fileSize = end;
    return layout;
}

void JournalWriter::attach(char* file, const journal::Layout& layout, char* header) {
    m_file = file;
    m_layout = layout;
    std::memcpy(file, &layout, sizeof layout);
    m_counters = reinterpret_cast<journal::Counters*>((header ? header : file) + journal::kCountersOffset);
    for (int index = 0; index < journal::RingCount; ++index)
        m_rings[index].attach(file, layout.rings[index], m_counters->head(index));
    m_rings[journal::MainRing].beginBlock({}, 0);
}

Slot* JournalWriter::takeSlot(size_t depth, size_t& capacity) {
    size_t slotClass = 0;
    while ((size_t{2} << slotClass) < depth)
        ++slotClass;
    capacity = size_t{2} << slotClass;
    if (const uint64_t offset = m_freeSlots[slotClass]; offset != 0) {
        auto* slot = reinterpret_cast<Slot*>(m_file + offset);
        m_freeSlots[slotClass] = slot->stack.journal[1];
        return slot;
    }
    if (m_tableUsed + slotSize(slotClass) > m_layout.table.size)
        return nullptr;
    auto* slot = reinterpret_cast<Slot*>(m_file + m_layout.table.offset + m_tableUsed);
    slot->header = format::makeHeader(format::Kind::Stack, slotSize(slotClass));
    m_tableUsed += slotSize(slotClass);
    base::publish(m_counters->tableUsed, m_tableUsed);
    return slot;
}

void JournalWriter::releaseSlot(Slot* slot) {
    if (!slot)
        return;
    size_t slotClass = 0;
    while (slotClass + 1 < kSlotClasses && slotSize(slotClass) < slot->header.kindAndSize >> 8)
        ++slotClass;
    slot->stack.instance = 0;
    base::keepOrder();
    slot->stack.journal[1] = m_freeSlots[slotClass];
    m_freeSlots[slotClass] = static_cast<uint64_t>(reinterpret_cast<char*>(slot) - m_file);
}

} // namespace statescope::hook
