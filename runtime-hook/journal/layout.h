// The layout of a journal file, for its writer and its reader. docs/internals/protocol.md explains it.
#pragma once

#include "format/protocol.h"

#include <cstddef>

namespace statescope::journal {

constexpr char kMagic[8] = {'\x89', 'S', 'S', 'J', 'R', 'N', 'L', '\n'};
constexpr uint32_t kLayoutVersion = 1;
constexpr size_t kHeaderSize = 4096;
constexpr uint64_t kMaxJournalSize = uint64_t{1} << 31;
constexpr uint64_t kMaxTableSize = uint64_t{16} << 20;
constexpr uint64_t kMaxCurrentSize = uint64_t{8} << 20;
constexpr uint64_t kSignalAreaSize = uint64_t{16} * 1024;

/// The main ring holds the history proper. The others are merged into it by their `journal` member.
enum RingIndex {
    MainRing,
    DispatchRing,
    PictureRing,
    // From version 1.1 on. These have no blocks in an older journal, nor in a shrunk one that never used
    // them.
    LogRing,
    InputRing,
    DetailRing,
    /// Every change of the watched values that change rarely.
    ValueRing,
    /// Some changes of the others.
    SampleRing,
    RingCount
};

/// The rings that version 1.0 has.
constexpr int kFirstRingCount = LogRing;

struct Area {
    uint64_t offset;
    uint64_t size;
};

/// A ring's positions count bytes since the game began. No record crosses from one block into the next.
struct RingArea {
    uint64_t offset;
    uint32_t blockSize;
    uint32_t blockCount;

    uint64_t offsetOf(uint64_t position) const {
        return offset + position % (uint64_t{blockSize} * blockCount);
    }

    /// The start of the oldest block that is whole while the writer is at `head`.
    uint64_t oldest(uint64_t head) const {
        const uint64_t block = head / blockSize;
        return block < blockCount ? 0 : (block - blockCount + 1) * blockSize;
    }
};

/// Never changes once the journal has its name.
struct Layout {
    char magic[8];
    uint16_t major;
    uint16_t minor;
    uint32_t version;
    uint64_t fileSize;
    uint64_t launch;
    /// Session, then Name, Declare, Recipe, MachineShape, MachineParent, Note and Failure; only appended to.
    Area definitions;
    /// A Stack record for each open instance, updated in place.
    Area table;
    RingArea rings[RingCount];
    /// A Tracked for each watched value, and for each detail of a visit that lasts; updated in place.
    Area current;
    /// The latest signal that the hook caught: a Name for each module, then a Failure.
    Area signal;
};

/// Each word is stored whole, and only after the bytes that it counts.
struct Counters {
    uint64_t timeNs;
    uint64_t frame;
    /// A format::RunState.
    uint64_t runState;
    uint64_t exited;
    uint64_t firstHeads[kFirstRingCount];
    uint64_t definitionsUsed;
    uint64_t tableUsed;
    /// The game has called statescope_failed.
    uint64_t failed;
    /// It has then exited. `exited` stays 0, so that every release takes the journal for a crash's.
    uint64_t exitedAfterFailure;
    uint64_t laterHeads[RingCount - kFirstRingCount];
    /// That of the newest Tracked. Removing one from the current area raises it too.
    uint64_t sequence;
    uint64_t currentUsed;
    uint64_t signalUsed;
    /// A game that gets past this frame has survived the signal.
    uint64_t signalLastFrame;

    uint64_t& head(int ring) {
        return ring < kFirstRingCount ? firstHeads[ring] : laterHeads[ring - kFirstRingCount];
    }
    const uint64_t& head(int ring) const {
        return ring < kFirstRingCount ? firstHeads[ring] : laterHeads[ring - kFirstRingCount];
    }
};

constexpr size_t kCountersOffset = 256;
static_assert(sizeof(Layout) <= kCountersOffset);

/// The first record of every block.
struct BlockStart {
    static constexpr format::Kind kKind = format::Kind{96};
    uint64_t position;
    format::Stamp at;
    uint64_t transitionsBefore;
};

/// Followed by a whole Watch or Detail record, which readers get in its place. In the current area it may
/// have room to spare after that.
struct Tracked {
    static constexpr format::Kind kKind = format::Kind{97};
    /// The main ring's head at the time.
    uint64_t journal;
    /// Counts them from 1. In the current area, 0 marks one that is not in use.
    uint64_t sequence;
};

/// In the Stack::flags of a slot in the table: the slot ends with the instance's label, padded to 8 bytes,
/// and then its Identity. The reader of 0.1.0 passes over both, as it does over a slot's unused layers.
constexpr uint16_t kSlotHasIdentity = 0x8000;

constexpr size_t slotIdentitySize(size_t labelSize) {
    return ((labelSize + 7) & ~size_t{7}) + sizeof(format::Identity);
}

constexpr bool staysInJournal(format::Kind kind) {
    return kind == format::Kind::Padding || static_cast<uint8_t>(kind) >= 96;
}

} // namespace statescope::journal
