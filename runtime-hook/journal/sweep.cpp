#include "journal/sweep.h"

#include "journal/folder.h"
#include "journal/journal_reader.h"
#include "journal/shrink.h"
#include "platform/sockets.h"

namespace statescope::journal {
namespace {

/// A younger file without its journal may belong to a game that is just starting.
constexpr int64_t kLeftoverSeconds = 600;
constexpr size_t kStartDigits = 16;

/// The folder may hold other files, so only those with names that the hook makes are ever removed.
bool isOurName(std::string_view name, std::string_view suffix) {
    if (!base::endsWith(name, suffix))
        return false;
    name.remove_suffix(suffix.size());
    const size_t dash = name.find_first_not_of("0123456789");
    return dash > 0 && dash <= 10 && dash < name.size() && name[dash] == '-' &&
           name.size() - dash == kStartDigits + 1 &&
           name.find_first_not_of("0123456789abcdef", dash + 1) == std::string_view::npos;
}

bool isListening(const char* journalPath) {
    const platform::Handle socket = connectToGame(journalPath);
    platform::closeHandle(socket);
    return socket != platform::kNoHandle;
}

/// The file in memory that the journal is a link to; empty if there is none.
base::Path fileInMemory(const base::Path& path) {
    const std::string_view name = base::bytesFrom(path.view(), path.view().rfind('/') + 1);
    const base::Path file = inFolder(memoryFolder().view(), name);
    return platform::linkTarget(path.c_str()).view() == file.view() ? file : base::Path();
}

struct CrashJournal {
    uint64_t endedUnixNs;
    uint64_t size;
    char name[64];
};

class Sweep {
public:
    explicit Sweep(const char* folder) : m_folder(folder) {}

    void run(uint64_t roomWanted) {
        platform::listFolder(
            m_folder, [](void* self, const char* name) { static_cast<Sweep*>(self)->visit(name); }, this);
        while (m_crashes.size() > kCrashJournalsKept)
            removeOldest();
        for (CrashJournal& crash : m_crashes)
            shrink(crash);
        makeRoom(roomWanted);
        if (!m_memory.empty() && platform::defaultFolder().view() == m_folder)
            platform::listFolder(
                m_memory.c_str(),
                [](void* self, const char* name) { static_cast<Sweep*>(self)->visitInMemory(name); }, this);
    }

private:
    base::Path pathOf(std::string_view name) const { return inFolder(m_folder, name); }

    void visit(const char* name) {
        if (isOurName(name, kJournalSuffix))
            visitJournal(name);
        for (const std::string_view suffix : {kSocketSuffix, kDraftSuffix, kLaunchSuffix}) {
            if (isOurName(name, suffix))
                removeIfLeftOver(pathOf(name), name, suffix);
        }
    }

    void visitInMemory(const char* name) const {
        for (const std::string_view suffix : {kJournalSuffix, kDraftSuffix}) {
            if (isOurName(name, suffix))
                removeIfLeftOver(inFolder(m_memory.view(), name), name, suffix);
        }
    }

    void removeIfLeftOver(const base::Path& path, std::string_view name, std::string_view suffix) const {
        name.remove_suffix(suffix.size());
        const bool hasJournal = platform::fileAge(pathOf(name).add(kJournalSuffix).c_str()) >= 0;
        if (platform::fileAge(path.c_str()) > kLeftoverSeconds && (!hasJournal || suffix == kDraftSuffix) &&
            !isHeld(path.c_str()))
            platform::removeFile(path.c_str());
    }

    void visitJournal(const char* name) {
        const base::Path path = pathOf(name);
        const int64_t size = sizeOf(path);
        // A reboot empties the memory folder. A game in a container may have one of its own.
        const bool lost = size < 0 && !fileInMemory(path).empty() &&
                          platform::fileAge(inFolder(m_memory.view(), name).c_str()) < 0 &&
                          !isListening(path.c_str());
        if ((size < 0 && !lost) || isHeld(path.c_str()))
            return;
        platform::removeFile(socketPath(path.view()).c_str());
        JournalReader reader;
        const bool readable = reader.open(path.c_str());
        if (lost || reader.wasCutShort() || size < int64_t{sizeof kMagic} ||
            (readable && reader.life() == Life::Exited))
            return removeJournal(path.c_str());
        // One that is damaged, or of a later release, waits its turn like the others.
        CrashJournal crash{
            std::strtoull(std::strchr(name, '-') + 1, nullptr, 16), static_cast<uint64_t>(size), {}};
        if (readable)
            crash.endedUnixNs = static_cast<uint64_t>(reader.startedUnixNs()) +
                                static_cast<uint64_t>(reader.progress().timeNs);
        std::snprintf(crash.name, sizeof crash.name, "%s", name);
        size_t place = 0;
        while (place < m_crashes.size() && m_crashes[place].endedUnixNs > crash.endedUnixNs)
            ++place;
        m_crashes.insert(place, crash);
    }

    static int64_t sizeOf(const base::Path& path) {
        const platform::Handle file = platform::openToRead(path.c_str());
        const int64_t size = file == platform::kNoHandle ? -1 : platform::fileSize(file);
        platform::closeHandle(file);
        return size;
    }

    void shrink(CrashJournal& crash) const {
        const base::Path path = pathOf(crash.name);
        const bool inMemory = !fileInMemory(path).empty();
        const bool isLink = !platform::linkTarget(path.c_str()).empty();
        // A link that the user made stays one.
        const uint64_t size = isLink && !inMemory ? 0 : shrinkJournal(path.c_str(), inMemory);
        if (size != 0 && inMemory)
            platform::removeFile(inFolder(m_memory.view(), crash.name).c_str());
        if (size != 0 || isLink)
            crash.size = size;
    }

    void removeOldest() {
        removeJournal(pathOf(m_crashes[m_crashes.size() - 1].name).c_str());
        m_crashes.erase(m_crashes.size() - 1);
    }

    /// Gives up no journal in vain, as when something else has filled the disk.
    void makeRoom(uint64_t wanted) {
        uint64_t room = platform::spaceOf(m_folder).free;
        size_t kept = m_crashes.size();
        while (room < wanted && kept > 0)
            room += m_crashes[--kept].size;
        while (room >= wanted && m_crashes.size() > kept)
            removeOldest();
    }

    const char* m_folder;
    base::Path m_memory = memoryFolder();
    /// Newest first.
    base::Array<CrashJournal> m_crashes;
};

} // namespace

void removeJournal(const char* path) {
    if (const base::Path file = fileInMemory(base::Path(path)); !file.empty())
        platform::removeFile(file.c_str());
    platform::removeFile(path);
}

void sweepFolder(const char* folder, uint64_t roomWanted) {
    Sweep(folder).run(roomWanted);
}

} // namespace statescope::journal
