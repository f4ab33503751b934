// Opening a journal, and what its header tells.
#include "journal/journal_reader.h"

#include "format/codec.h"

namespace statescope::journal {
namespace {

bool liesWithin(const Layout& layout, uint64_t offset, uint64_t size) {
    return offset >= kHeaderSize && offset <= layout.fileSize && size <= layout.fileSize - offset;
}

bool isSound(const Layout& layout) {
    for (int index = 0; index < RingCount; ++index) {
        const RingArea& ring = layout.rings[index];
        if (index >= kFirstRingCount && ring.blockCount == 0)
            continue;
        if (ring.blockSize < 64 || ring.blockSize > format::kMaxRecordSize || ring.blockSize % 8 != 0 ||
            ring.blockCount < 2 ||
            !liesWithin(layout, ring.offset, uint64_t{ring.blockSize} * ring.blockCount))
            return false;
    }
    for (const Area& area : {layout.current, layout.signal}) {
        if (area.size != 0 && !liesWithin(layout, area.offset, area.size))
            return false;
    }
    return layout.fileSize <= kMaxJournalSize && layout.table.size <= kMaxTableSize &&
           layout.current.size <= kMaxCurrentSize && layout.signal.size <= kSignalAreaSize &&
           liesWithin(layout, layout.definitions.offset, layout.definitions.size) &&
           liesWithin(layout, layout.table.offset, layout.table.size);
}

} // namespace

JournalReader::~JournalReader() {
    closeFile();
}

void JournalReader::closeFile() {
    if (!m_own)
        platform::closeHandle(m_file);
    m_file = platform::kNoHandle;
    m_own = false;
    m_current.sequence = 0;
    m_current.entries.clear();
}

bool JournalReader::isJournal(std::string_view start) {
    return base::firstBytes(start, sizeof kMagic) == std::string_view(kMagic, sizeof kMagic);
}

bool JournalReader::open(const char* path) {
    closeFile();
    m_cutShort = false;
    m_file = platform::openToRead(path);
    if (m_file == platform::kNoHandle) {
        m_error.clear().add(platform::lastError());
        return false;
    }
    if (readLayout() && readSession())
        return true;
    closeFile();
    return false;
}

bool JournalReader::openOwn(platform::Handle file) {
    closeFile();
    m_file = file;
    m_own = true;
    return readLayout() && readSession();
}

bool JournalReader::readLayout() {
    m_error.clear();
    char magic[sizeof kMagic];
    if (!platform::readAt(m_file, 0, magic, sizeof magic) || !isJournal({magic, sizeof magic})) {
        m_error.add("it is not a journal");
    } else if (!platform::readAt(m_file, 0, &m_layout, sizeof m_layout)) {
        m_cutShort = true;
        m_error.add("the journal was cut short within its header");
    } else if (m_layout.major > format::kMajorVersion || m_layout.version > kLayoutVersion) {
        m_error.print("the journal has format %u.%u (layout %u) and this StateScope reads %u.%u (layout %u); "
                      "update StateScope",
                      m_layout.major, m_layout.minor, m_layout.version, format::kMajorVersion,
                      format::kMinorVersion, kLayoutVersion);
    } else if (!isSound(m_layout)) {
        m_error.add("the journal's header is damaged");
    } else if (const int64_t size = platform::fileSize(m_file);
               size < static_cast<int64_t>(m_layout.fileSize)) {
        m_cutShort = true;
        m_error.print("the journal was cut short: it has %lld of its %llu bytes",
                      static_cast<long long>(size), static_cast<unsigned long long>(m_layout.fileSize));
    }
    return m_error.empty();
}

bool JournalReader::readSession() {
    struct {
        format::Header header;
        format::Session session;
        char text[256];
    } start{};
    if (m_layout.definitions.size < sizeof start ||
        !platform::readAt(m_file, m_layout.definitions.offset, &start, sizeof start) ||
        (start.header.kindAndSize & 0xFF) != static_cast<uint8_t>(format::Kind::Session))
        return damaged(m_layout.definitions.offset);
    m_session = start.session;
    const std::string_view text = base::firstBytes({start.text, sizeof start.text}, m_session.textSize);
    m_name.clear().add(base::firstBytes(text, text.find('\0')));
    return true;
}

Counters JournalReader::counters() const {
    Counters counters{};
    return platform::readAt(m_file, kCountersOffset, &counters, sizeof counters) ? counters : Counters{};
}

Life JournalReader::life() const {
    // In this order, or a game that exits between the two checks would seem to have crashed.
    const bool locked = m_own || platform::isLocked(m_file);
    const Counters now = counters();
    if (now.exited != 0)
        return Life::Exited;
    return locked && now.exitedAfterFailure == 0 ? Life::Alive : Life::Crashed;
}

format::RunState JournalReader::runState() const {
    const uint64_t state = counters().runState;
    return state <= static_cast<uint64_t>(format::RunState::Waiting) ? static_cast<format::RunState>(state)
                                                                     : format::RunState::Running;
}

format::Stamp JournalReader::progress() const {
    const Counters now = counters();
    return {static_cast<int64_t>(now.timeNs), static_cast<int64_t>(now.frame)};
}

bool JournalReader::damaged(uint64_t offset) {
    m_error.clear().print("the journal is damaged at byte %llu", static_cast<unsigned long long>(offset));
    return false;
}

} // namespace statescope::journal
