#include "auto/states/search.h"

#include "auto/system/own_memory.h"
#include "auto/time/game_clock.h"

#include <algorithm>
#include <array>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace statescope::preload {
namespace {

using Holder = Place::Holder;

constexpr size_t kMostHops = 2;
constexpr size_t kCachedLines = 1009;
constexpr size_t kPieceWords = 512;
/// A deque has this many words.
constexpr size_t kLongestHolder = 10;
constexpr size_t kDequeBlockSize = 512;
constexpr int64_t kWordsPerUnit = 64;
/// A search that has not ended by then is given up.
constexpr Work kMostWork = 200'000;
/// Of the block behind a pointer: how much is read if its size is not known, and at most, by the number of
/// hops.
constexpr size_t kGuessedSize = 512;
constexpr size_t kLargestSize[] = {0, 65536, 4096};
/// How many of the pointers in an object, and in a vector's items, are followed.
constexpr size_t kObjectBranches = 128;
constexpr size_t kArrayBranches = 8;
/// This many pointers to states in a row are a table of them, whose middle is not worth following.
constexpr size_t kShortestTable = 5;

Sighting moved(Sighting at, int64_t bytes) {
    at.holder += static_cast<uintptr_t>(bytes);
    if (!at.place.hops.empty()) {
        at.place.hops.back() += bytes;
    } else {
        at.place.start += at.place.root == Place::Root::Stack ? -bytes : bytes;
        at.root = at.holder;
    }
    return at;
}

bool isRangeOfItems(std::span<const Word> words) {
    return words.size() >= 3 && words[0] <= words[1] && words[1] <= words[2] && words[0] < words[2] &&
           words[2] - words[0] < Word{1} << 28 && words[2] % kWordSize == 0;
}

std::optional<Holder> holderLike(std::span<const Word> words) {
    constexpr Word kLargestVector = 65536;
    constexpr Word kLongestList = 256;
    if (words.size() >= kLongestHolder && words[4] - words[3] == kDequeBlockSize &&
        words[8] - words[7] == kDequeBlockSize && words[2] - words[3] < kDequeBlockSize &&
        words[5] >= words[0])
        return Holder::Deque;
    if (words.size() < 3)
        return std::nullopt;
    if (words[0] < words[1] && words[1] <= words[2] && words[2] - words[0] <= kLargestVector)
        return Holder::Vector;
    return words[2] >= 1 && words[2] <= kLongestList && words[1] > kPageSize ? std::optional(Holder::List)
                                                                             : std::nullopt;
}

} // namespace

Search::Search(StateReader& reader)
    : m_reader(reader), m_memory(kCachedLines), m_hasFamilies(!reader.classes().families().empty()) {
    for (const Module& module : reader.modules()) {
        m_modules.push_back(module.extent());
        for (const Segment& segment : module.segments) {
            if (module.isGames && !segment.executable && (segment.writable || module.bias == 0))
                m_data.push_back(segment);
        }
    }
    std::ranges::sort(m_modules, {}, &Range::begin);
}

bool Search::mayBePointer(Word word) const {
    // Below this lie only an executable that has a fixed address, and its heap.
    constexpr Word kLowestMapping = Word{1} << 38;
    constexpr Word kEndOfAddresses = Word{1} << 48;
    return word % kWordSize == 0 && word < kEndOfAddresses && !isOwnMemory(word) &&
           (word >= kLowestMapping || (word >= m_reader.program().extent().begin && word < m_heapEnd));
}

bool Search::isInAnyModule(Word address) const {
    const auto next = std::ranges::upper_bound(m_modules, address, {}, &Range::begin);
    return next != m_modules.begin() && std::prev(next)->holds(address);
}

bool Search::isGamesData(Word address) const {
    return std::ranges::any_of(m_data, [address](const Range& range) { return range.holds(address); });
}

void Search::begin(const CallStack& stack) {
    m_memory.forget();
    m_seen.clear();
    m_guesses.clear();
    m_spent = 0;
    m_heapEnd = reinterpret_cast<uintptr_t>(sbrk(0));
    m_stack = stack.range;
    // Of several ways to a place the first is kept, so the most lasting come first.
    for (const Module& module : m_reader.modules()) {
        if (module.isGames)
            addGlobals(module);
    }
    const auto addStack = [&](Range range) {
        const auto start = static_cast<int64_t>(stack.range.end - range.begin);
        if (stack.range.holds(range.begin) && range.begin < range.end && range.end <= stack.range.end)
            m_blocks.push_back({range, {.root = Place::Root::Stack, .start = start}, range.begin});
    };
    for (auto call = stack.calls.rbegin(); call != stack.calls.rend(); ++call)
        addStack({call->stackPointer, call == stack.calls.rbegin() ? stack.range.end : call->frame});
    // With no range, so that they are followed after the others' pointers.
    for (size_t i = 0; i < stack.registers.size(); ++i)
        m_blocks.push_back(
            {{}, {.root = Place::Root::Register, .start = static_cast<int64_t>(i)}, stack.registers[i]});
}

/// Pages that the game has never touched hold nothing, and there may be gigabytes of them.
void Search::addGlobals(const Module& module) {
    for (const Segment& segment : module.segments) {
        if (!segment.writable)
            continue;
        const uintptr_t begin =
            (module.constants.holds(segment.begin) ? module.constants.end : segment.begin);
        const uintptr_t firstPage = begin / kPageSize * kPageSize;
        std::vector<unsigned char> used((std::max(segment.end, firstPage) - firstPage) / kPageSize + 1, 1);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
        mincore(reinterpret_cast<void*>(firstPage), (used.size() - 1) * kPageSize, used.data());
        bool goesOn = false;
        for (size_t page = 0; page < used.size(); ++page) {
            const Range range{
                std::max((begin + kWordSize - 1) & ~(kWordSize - 1), firstPage + page * kPageSize),
                std::min(segment.end, firstPage + (page + 1) * kPageSize)};
            const bool isUsed =
                range.begin < range.end && ((used[page] & 1) != 0 || range.begin < segment.fileEnd);
            const Place place{.module = module.id(),
                              .start = static_cast<int64_t>(range.begin - module.bias)};
            if (isUsed && goesOn)
                m_blocks.back().range.end = range.end;
            else if (isUsed)
                m_blocks.push_back({range, place, range.begin});
            goesOn = isUsed;
        }
    }
}

Work Search::advance(Work work, int64_t deadlineNs, std::vector<Sighting>& found) {
    const auto count = [this] { return m_memory.fetches() + m_words / kWordsPerUnit; };
    const Work before = count();
    while (!m_blocks.empty() && count() - before < work && realNs() < deadlineNs) {
        Block& block = m_blocks.front();
        if (block.place.root == Place::Root::Register && block.place.hops.empty())
            descend(block.root, {block.place, block.root});
        else
            scanPiece(block, found);
        if (block.range.size() < kWordSize)
            m_blocks.pop_front();
        if (m_blocks.empty())
            std::swap(m_blocks, m_guesses);
    }
    if ((m_spent += count() - before) > kMostWork)
        m_blocks.clear();
    return count() - before + 1;
}

void Search::scanPiece(Block& block, std::vector<Sighting>& found) {
    Word words[kPieceWords + kLongestHolder];
    size_t count = std::min(block.range.size() / kWordSize, std::size(words));
    if (!m_memory.read(block.range.begin, words, count * kWordSize)) {
        count = std::min(count, (kPageSize - block.range.begin % kPageSize) / kWordSize);
        if (!m_memory.read(block.range.begin, words, count * kWordSize))
            std::fill_n(words, count, 0);
    }
    const Sighting first{block.place, block.root, block.range.begin, block.isGuess};
    const bool isGlobals = block.place.root == Place::Root::Global && block.place.hops.empty();
    size_t inARow = 0;
    size_t i = 0;
    for (; i < std::min(count, kPieceWords); ++i) {
        const size_t statesBefore = std::exchange(inARow, 0);
        const Word word = words[i];
        const bool isInModule = mayBePointer(word) && isInAnyModule(word);
        if (!mayBePointer(word) || (isInModule && !isGamesData(word)))
            continue;
        const auto here = [&] { return moved(first, static_cast<int64_t>(i * kWordSize)); };
        const std::span<const Word> rest(words + i, count - i);
        if (isGlobals && isInModule && m_reader.isFunctionTable(m_memory, word)) {
            found.push_back(here());
            found.back().place.item = Place::Item::Symbol;
        } else if (!m_hasFamilies) {
            continue;
        } else if (const size_t size = holderLike(rest) ? findContainer(rest, here(), found) : 0; size > 0) {
            i += size - 1;
        } else if (!block.isState && m_reader.familyAt(m_memory, word)) {
            // Of a table, the first two and the last two are kept: the current state may be next to it.
            if ((inARow = statesBefore + 1) >= kShortestTable)
                found.erase(found.end() - 2);
            found.push_back(here());
            descend(word, here());
        } else if (!isInModule && block.place.hops.size() < kMostHops && block.branches > 0) {
            --block.branches;
            descend(word, here(), isRangeOfItems(rest));
        }
    }
    // Taking a block apart costs as much as some words do.
    m_words += static_cast<int64_t>(i) + kWordsPerUnit / 4;
    const Sighting next = moved(first, static_cast<int64_t>(i * kWordSize));
    block.range.begin = next.holder;
    block.place = next.place;
    block.root = next.root;
}

size_t Search::findContainer(std::span<const Word> words, const Sighting& at, std::vector<Sighting>& found) {
    const std::optional<Holder> holder = holderLike(words);
    if (!holder || (holder == Holder::List && m_memory.get(words[0] + kWordSize) != at.holder))
        return 0;
    const Word firstItem =
        holder == Holder::Deque ? words[2] : words[0] + (holder == Holder::List ? 2 * kWordSize : 0);
    if (const Word object = m_memory.get(firstItem).value_or(0);
        !mayBePointer(object) || !m_reader.familyAt(m_memory, object))
        return 0;
    Sighting sighting = at;
    sighting.place.holder = *holder;
    // Raw and unique pointers have one word, and shared ones two.
    for (const uint32_t itemSize : {kWordSize, 2 * kWordSize}) {
        sighting.place.itemSize = itemSize;
        const std::optional<Layers> layers = m_reader.read(m_memory, sighting.place, nullptr, at.holder);
        if (!layers || layers->empty())
            continue;
        found.push_back(sighting);
        m_seen.insert({words[0], words[1]});
        return holder == Holder::Deque ? kLongestHolder : 3;
    }
    return 0;
}

void Search::descend(Word pointer, const Sighting& at, bool isArray) {
    const size_t hops = at.place.hops.size() + 1;
    if (hops > kMostHops || !mayBePointer(pointer) || isInAnyModule(pointer) || m_stack.holds(pointer) ||
        !m_seen.insert(pointer).second)
        return;
    const Heap::Block found = m_heap.blockAt(m_memory, pointer);
    const bool isUsed = found.state == Heap::Block::State::Used;
    const bool isGuess = !isUsed && m_heap.isKnown();
    if (found.state == Heap::Block::State::Freed || (isGuess && hops > 1))
        return;
    // Three pointers that are in order by chance do not span a block.
    const bool holdsItems =
        isArray && isUsed && m_memory.get(at.holder + 2 * kWordSize).value_or(0) - pointer <= found.size;
    Block block{
        .range = {pointer, pointer + (isUsed ? std::min(found.size, kLargestSize[hops]) : kGuessedSize)},
        .place = at.place,
        .root = at.root,
        .isState = m_reader.familyAt(m_memory, pointer) != nullptr,
        .isGuess = isGuess || at.isGuess,
        .branches = isGuess || holdsItems ? kArrayBranches : kObjectBranches};
    block.place.hops.push_back(0);
    (block.isGuess ? m_guesses : m_blocks).push_back(std::move(block));
}

void Search::lookAround(uintptr_t word, const Sighting& near, std::vector<Sighting>& found) {
    m_memory.forget();
    m_heapEnd = reinterpret_cast<uintptr_t>(sbrk(0));
    Sighting plain = near;
    plain.place.holder = Holder::One;
    plain.place.item = Place::Item::Object;
    plain.place.itemSize = kWordSize;
    for (uintptr_t address = word - (kLongestHolder - 1) * kWordSize; address <= word; address += kWordSize) {
        const auto words = m_memory.get<std::array<Word, kLongestHolder>>(address);
        if (!words || !mayBePointer(words->front()))
            continue;
        const Sighting here = moved(plain, static_cast<int64_t>(address - near.holder));
        if (findContainer(*words, here, found) == 0 && address == word &&
            m_reader.familyAt(m_memory, words->front()))
            found.push_back(here);
    }
}

} // namespace statescope::preload
