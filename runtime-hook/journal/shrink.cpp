#include "journal/shrink.h"

#include "journal/folder.h"
#include "journal/journal_reader.h"

namespace statescope::journal {
namespace {

/// Readers ask for the start of the definitions and for two blocks of each ring, however little was written.
constexpr uint64_t kLeastPart = 512;
constexpr uint32_t kLeastBlocks = 2;

uint64_t partFor(uint64_t used, uint64_t size) {
    const uint64_t wanted = (used / kLeastPart + 1) * kLeastPart;
    return used < size && wanted < size ? wanted : size;
}

uint64_t bytesIn(const RingArea& ring) {
    return uint64_t{ring.blockSize} * ring.blockCount;
}

/// Each position keeps its place within its area, so no record or counter changes.
Layout shrunkLayout(Layout layout, const Counters& counters) {
    uint64_t end = kHeaderSize;
    const auto place = [&end](uint64_t size) {
        end += size;
        return Area{end - size, size};
    };
    layout.definitions = place(partFor(counters.definitionsUsed, layout.definitions.size));
    layout.table = place(partFor(counters.tableUsed, layout.table.size));
    for (int index = 0; index < RingCount; ++index) {
        RingArea& ring = layout.rings[index];
        const uint64_t head = counters.head(index);
        if (index >= kFirstRingCount && (head == 0 || ring.blockCount == 0)) {
            ring = {};
            continue;
        }
        const uint64_t block = head / ring.blockSize;
        if (block == 0)
            ring = {0, static_cast<uint32_t>(partFor(head, ring.blockSize)), kLeastBlocks};
        else if (block < ring.blockCount)
            ring.blockCount = static_cast<uint32_t>(block + 1);
        ring.offset = place(bytesIn(ring)).offset;
    }
    layout.current =
        place(counters.currentUsed < layout.current.size ? counters.currentUsed : layout.current.size);
    layout.signal =
        place(counters.signalUsed < layout.signal.size ? counters.signalUsed : layout.signal.size);
    layout.fileSize = end;
    return layout;
}

bool copyAreas(platform::Handle from, const Layout& old, platform::Handle to, const Layout& layout) {
    base::Bytes chunk;
    const auto copy = [&](uint64_t source, Area target) {
        for (uint64_t done = 0; done < target.size; done += chunk.size()) {
            const auto size =
                static_cast<size_t>(target.size - done < chunk.size() ? target.size - done : chunk.size());
            if (!platform::readAt(from, source + done, chunk.data(), size) ||
                !platform::writeAt(to, target.offset + done, {chunk.data(), size}))
                return false;
        }
        return true;
    };
    bool whole = chunk.resize(size_t{64} * 1024) && copy(0, {0, kHeaderSize}) &&
                 copy(old.definitions.offset, layout.definitions) && copy(old.table.offset, layout.table) &&
                 copy(old.current.offset, layout.current) && copy(old.signal.offset, layout.signal);
    for (int index = 0; whole && index < RingCount; ++index)
        whole = copy(old.rings[index].offset, {layout.rings[index].offset, bytesIn(layout.rings[index])});
    return whole && platform::writeAt(to, 0, format::bytesOf(&layout));
}

uint64_t writeShrunk(const char* path, const char* draft, bool always) {
    JournalReader reader;
    // A later release may have areas that this one does not know of.
    if (!reader.open(path) || reader.layout().minor > format::kMinorVersion ||
        !platform::belongsToUs(reader.file()))
        return 0;
    const Layout& old = reader.layout();
    const Layout layout = shrunkLayout(old, reader.counters());
    if (!always && layout.fileSize > old.fileSize / 8 * 7)
        return 0;
    const platform::Handle copy = platform::createLocked(draft, layout.fileSize);
    if (copy == platform::kNoHandle)
        return 0;
    const bool whole = copyAreas(reader.file(), old, copy, layout);
    // Under the journal's name, the lock would pass for a live game.
    platform::closeHandle(copy);
    if (!whole)
        platform::removeFile(draft);
    return whole ? layout.fileSize : 0;
}

} // namespace

uint64_t shrinkJournal(const char* path, bool always) {
    const base::Path draft = draftPath(path);
    const uint64_t size = writeShrunk(path, draft.c_str(), always);
    if (size == 0 || platform::renameFile(draft.c_str(), path))
        return size;
    platform::removeFile(draft.c_str());
    return 0;
}

} // namespace statescope::journal
