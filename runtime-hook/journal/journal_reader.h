// Reads a journal as a stream of records, while its game writes it or after the game has gone.
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "format/codec.h"
#include "journal/layout.h"
#include "platform/files.h"

namespace statescope::journal {

enum class Life { Alive, Exited, Crashed };

struct Batch {
    /// Whole records, valid until the reader's next read().
    std::string_view records;
    /// There is more to read now. Otherwise the batch ends with Progress, and then End if `ended`.
    bool more = false;
    /// The game has gone and everything has been read.
    bool ended = false;
    /// The journal is damaged after `records`; error() says where.
    bool failed = false;
    /// How many of the records are from the current area.
    size_t currentCount = 0;
};

/// It takes no lock and trusts nothing in the file. The file stays open, so that it can be read to its end
/// after the game has removed it. For one thread at a time.
class JournalReader {
public:
    JournalReader() = default;
    JournalReader(const JournalReader&) = delete;
    JournalReader& operator=(const JournalReader&) = delete;
    ~JournalReader();

    /// Whether a file that begins with these bytes (eight are enough) claims to be a journal.
    static bool isJournal(std::string_view start);

    bool open(const char* path);
    /// For the game that writes the file, which keeps the handle.
    bool openOwn(platform::Handle file);
    /// Why open() or read() failed: a clause without the path, such as "it is not a journal".
    const char* error() const { return m_error.c_str(); }
    /// Whether open() failed because the journal lacks its end.
    bool wasCutShort() const { return m_cutShort; }

    platform::Handle file() const { return m_file; }
    const Layout& layout() const { return m_layout; }
    Counters counters() const;

    uint32_t pid() const { return m_session.pid; }
    int64_t startedUnixNs() const { return m_session.startedUnixNs; }
    /// The game's $STATESCOPE_LAUNCH, or 0: how a launcher knows its game behind a wrapper script.
    uint64_t launch() const { return m_layout.launch; }
    /// The game's name; it need not be valid UTF-8.
    std::string_view name() const { return m_name.view(); }

    // These three read the file again each time. A killed game can count as alive for a moment after its
    // socket has closed.
    Life life() const;
    format::RunState runState() const;
    format::Stamp progress() const;

    /// The records from `cursor` on, about `budget` bytes of them, and moves the cursor past them. A batch
    /// with a Gap also has the stacks that outlived it, whatever the budget.
    ///
    /// The rings lack most changes of a value that changes all the time. Without `withCurrent`, its current
    /// value is left for a later batch, unless the game has gone or the reader is behind.
    Batch read(format::JournalCursor& cursor, size_t budget = size_t{256} * 1024, bool withCurrent = true);

    /// Whether the cursor is past all that was written while the rings had these heads.
    static bool isPast(const format::JournalCursor& cursor, const Counters& then);

private:
    enum class Step { Record, Dry, Lapped, Damaged };

    /// Where a record from outside the main ring belongs in the stream.
    struct Turn {
        uint64_t mainPosition = UINT64_MAX;
        int64_t timeNs = 0;
        /// Of a Tracked, else 0.
        uint64_t sequence = 0;

        bool isBefore(const Turn& other) const {
            return mainPosition != other.mainPosition ? mainPosition < other.mainPosition
                   : timeNs != other.timeNs           ? timeNs < other.timeNs
                                                      : sequence < other.sequence;
        }
    };

    /// One ring, as far as the current batch may read it.
    struct Lane {
        uint64_t position = 0;
        uint64_t limit = 0;
        base::Bytes block;
        /// The part of `block` from `position` on.
        std::string_view unread;
        format::Record front;
        /// Of `front`, in any ring but the main one. The default means that the batch gets no more.
        Turn turn;
    };

    /// A copy of the current area.
    struct Current {
        struct Entry {
            uint64_t sequence;
            size_t offset;
        };
        /// Counters::sequence just before the copy was made.
        uint64_t sequence = 0;
        base::Bytes bytes;
        /// Those that were whole, oldest first.
        base::Array<Entry> entries;
        /// The batch's next entry.
        size_t next = 0;
    };

    void closeFile();
    bool readLayout();
    bool readSession();
    bool readWord(size_t offset, uint64_t& word);
    bool fetch(uint64_t offset, size_t size, base::Bytes& out);
    bool damaged(uint64_t offset);
    bool outOfMemory();
    bool deliver(std::string_view bytes);
    template <class Body>
    bool emitRecord(const Body& body, std::string_view tail = {});

    bool fill(format::JournalCursor& cursor, size_t budget, bool withCurrent, Batch& batch);
    bool readLimits(const format::JournalCursor& cursor);
    bool readSignal();
    bool readDefinitions(uint64_t& position, uint64_t limit, size_t budget);
    Step crossGap(bool skipAhead);
    bool readIdleStacks(uint64_t start);
    bool emitSlot(const format::Record& slot, uint64_t offset);
    bool openCurrent(uint64_t after);
    bool copyCurrent();
    Step merge(format::JournalCursor& cursor, size_t budget, Batch& batch);
    Step mergeSides(format::JournalCursor& cursor, size_t budget, Batch& batch, uint64_t& due);
    bool findTurn(RingIndex ring);
    format::Record frontOfCurrent() const;
    static Turn turnOf(const format::Record& record);
    static format::Record contentOf(const format::Record& record);
    Step peek(RingIndex ring);
    Step load(RingIndex ring);
    static void advance(Lane& lane);

    platform::Handle m_file = platform::kNoHandle;
    bool m_own = false;
    bool m_cutShort = false;
    Layout m_layout{};
    format::Session m_session{};
    base::Text<256> m_name;
    base::Text<256> m_error;
    Lane m_lanes[RingCount];
    Current m_current;
    /// The batch takes no Tracked that is newer.
    uint64_t m_sequenceLimit = 0;
    base::Bytes m_scratch;
    base::Bytes m_out;
};

} // namespace statescope::journal
