#include "auto/states/heap.h"

#include <cstdlib>

namespace statescope::preload {
namespace {

// The word before a block is its size, with flags in the lowest bits.
constexpr Word kPreviousIsUsed = 1;
constexpr Word kIsMapped = 2;
constexpr Word kFlags = 7;
constexpr Word kAlignment = 16;
constexpr Word kSmallestChunk = 32;
constexpr Word kLargestChunk = Word{1} << 32;

bool isSize(Word header) {
    const Word size = header & ~kFlags;
    return size % kAlignment == 0 && size >= kSmallestChunk && size < kLargestChunk;
}

} // namespace

Heap::Heap() {
    constexpr size_t kSize = 200;
    void* volatile trial = std::malloc(kSize);
    const auto address = reinterpret_cast<Word>(trial);
    CachedMemory memory(2);
    const Block block = blockAt(memory, address);
    std::free(trial);
    m_isKnown = block.state == Block::State::Used && block.size == kSize;
    readSafely(address + kWordSize, &m_freedMark, sizeof m_freedMark);
}

Heap::Block Heap::blockAt(Memory& memory, Word pointer) const {
    const Word header =
        m_isKnown && pointer % kAlignment == 0 ? memory.get(pointer - kWordSize).value_or(0) : 0;
    const Word size = header & ~kFlags;
    if (!isSize(header))
        return {};
    if ((header & kIsMapped) != 0)
        return size % kPageSize == 0 ? Block{Block::State::Used, size - kAlignment} : Block();
    const Word next = memory.get(pointer - kWordSize + size).value_or(0);
    if (!isSize(next))
        return {};
    if ((next & kPreviousIsUsed) == 0 || (m_freedMark != 0 && memory.get(pointer + kWordSize) == m_freedMark))
        return {Block::State::Freed};
    return {Block::State::Used, size - kWordSize};
}

} // namespace statescope::preload
