// Finding the folder, and keeping it tidy.
#include "journal/folder.h"

#include "journal/journal_reader.h"
#include "platform/sockets.h"

namespace statescope::journal {
namespace {

const char* chosenFolder() {
    const char* folder = platform::variable("STATESCOPE_DIR");
    return folder && *folder ? folder : nullptr;
}

/// The folder may hold other files, so only those with names that the hook makes are ever removed.
bool isOurName(std::string_view name, std::string_view suffix) {
    if (!base::endsWith(name, suffix))
        return false;
    name.remove_suffix(suffix.size());
    const size_t dash = name.find_first_not_of("0123456789");
    return dash > 0 && dash < name.size() && name[dash] == '-' && name.size() - dash == 17 &&
           name.find_first_not_of("0123456789abcdef", dash + 1) == std::string_view::npos;
}

base::Path withSuffix(std::string_view path, std::string_view suffix) {
    if (base::endsWith(path, kJournalSuffix))
        path.remove_suffix(kJournalSuffix.size());
    return base::Path(path).add(suffix);
}

struct CrashJournal {
    uint64_t endedUnixNs;
    char name[64];
};

struct Sweep {
    const char* folder;
    /// Newest first.
    base::Array<CrashJournal> crashes;

    base::Path pathOf(std::string_view name) const { return base::Path(folder).add("/").add(name); }

    void visitJournal(const char* name) {
        const base::Path path = pathOf(name);
        JournalReader reader;
        if (!reader.open(path.c_str()))
            return;
        const Life life = reader.life();
        if (life == Life::Alive)
            return;
        platform::removeFile(socketPath(path.view()).c_str());
        if (life == Life::Exited)
            return platform::removeFile(path.c_str());
        CrashJournal crash{};
        crash.endedUnixNs =
            static_cast<uint64_t>(reader.startedUnixNs()) + static_cast<uint64_t>(reader.progress().timeNs);
        std::snprintf(crash.name, sizeof crash.name, "%s", name);
        size_t place = 0;
        while (place < crashes.size() && crashes[place].endedUnixNs > crash.endedUnixNs)
            ++place;
        crashes.insert(place, crash);
    }

    /// A draft or a socket without a journal. A new one may belong to a game that is just starting.
    void visitLeftover(std::string_view name, std::string_view suffix) const {
        const base::Path path = pathOf(name);
        name.remove_suffix(suffix.size());
        if (platform::fileAge(path.c_str()) > 600 &&
            platform::fileAge(pathOf(name).add(kJournalSuffix).c_str()) < 0)
            platform::removeFile(path.c_str());
    }
};

} // namespace

base::Path gameFolder() {
    const char* chosen = chosenFolder();
    if (!chosen)
        return platform::defaultFolder();
    base::Path folder;
    if (!platform::isAbsolute(chosen) && platform::workingFolder(folder))
        folder.add("/");
    return folder.add(chosen);
}

const char* whyFolderIsUnsafe() {
    return platform::whyUnsafe(gameFolder().c_str(), chosenFolder() == nullptr);
}

base::Path journalPath(std::string_view folder, uint32_t pid, int64_t startedUnixNs) {
    return base::Path(folder)
        .print("/%u-%016llx", pid, static_cast<unsigned long long>(startedUnixNs))
        .add(kJournalSuffix);
}

base::Path draftPath(std::string_view journalPath) {
    return withSuffix(journalPath, kDraftSuffix);
}

base::Path socketPath(std::string_view journalPath) {
    return withSuffix(journalPath, kSocketSuffix);
}

platform::Handle connectToGame(const char* journalPath) {
    return platform::connectLocal(socketPath(journalPath).c_str());
}

void sweepFolder(const char* folder) {
    Sweep sweep{folder, {}};
    const auto visit = [](void* user, const char* name) {
        Sweep& found = *static_cast<Sweep*>(user);
        if (isOurName(name, kJournalSuffix))
            found.visitJournal(name);
        for (const std::string_view suffix : {kSocketSuffix, kDraftSuffix}) {
            if (isOurName(name, suffix))
                found.visitLeftover(name, suffix);
        }
    };
    platform::listFolder(folder, visit, &sweep);
    for (size_t i = kCrashJournalsKept; i < sweep.crashes.size(); ++i)
        platform::removeFile(sweep.pathOf(sweep.crashes[i].name).c_str());
}

} // namespace statescope::journal
