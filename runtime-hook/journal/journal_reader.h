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
    Batch read(format::JournalCursor& cursor, size_t budget = size_t{256} * 1024);

    /// Whether the cursor is past all that was written while the main ring's head was at or before `head`.
    static bool isPast(const format::JournalCursor& cursor, uint64_t head);

private:
    enum class Step { Record, Dry, Lapped, Damaged };

    /// One ring, as far as the current batch may read it.
    struct Lane {
        uint64_t position = 0;
        uint64_t limit = 0;
        base::Bytes block;
        /// The part of `block` from `position` on.
        std::string_view unread;
        format::Record front;
    };

    void closeFile();
    bool readLayout();
    bool readSession();
    bool readWord(size_t offset, uint64_t& word);
    bool fetch(uint64_t offset, size_t size, base::Bytes& out);
    bool damaged(uint64_t offset);
    bool deliver(std::string_view bytes);
    template <class Body>
    bool emitRecord(const Body& body, std::string_view tail = {});

    bool fill(format::JournalCursor& cursor, size_t budget, Batch& batch);
    bool readDefinitions(uint64_t& position, uint64_t limit, size_t budget);
    Step crossGap(bool skipAhead);
    bool readIdleStacks(uint64_t start);
    bool emitSlot(const format::Record& slot, uint64_t offset);
    Step merge(uint64_t gapEnd, size_t budget);
    Step mergeSide(RingIndex ring, uint64_t gapEnd, size_t budget, uint64_t& due);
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
    base::Bytes m_scratch;
    base::Bytes m_out;
};

} // namespace statescope::journal
