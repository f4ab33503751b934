#include "src/journal_file.h"

#include "journal/folder.h"
#include "journal/sweep.h"
#include "platform/process.h"

namespace statescope::hook {
namespace {

constexpr size_t kMaxPathSize = 4000;

/// The game may need shared memory itself, and a container has little.
bool leavesHalfFree(const base::Path& folder, uint64_t size) {
    const platform::Space space = platform::spaceOf(folder.c_str());
    return space.inMemory && space.free >= size + space.total / 2;
}

} // namespace

char* JournalFile::create(uint32_t pid, int64_t startedUnixNs, uint64_t size) {
    m_folder = journal::gameFolder();
    const base::Path path = journal::journalPath(m_folder.view(), pid, startedUnixNs);
    const char* why = path.size() > kMaxPathSize                ? "its path is too long"
                      : !platform::makeFolder(m_folder.c_str()) ? platform::lastError()
                                                                : journal::whyFolderIsUnsafe();
    if (why) {
        warn("keep a journal", why);
        return nullptr;
    }
    journal::sweepFolder(m_folder.c_str());
    char* memory = createInMemory(pid, startedUnixNs, size);
    if (!memory && platform::spaceOf(m_folder.c_str()).free < size)
        journal::sweepFolder(m_folder.c_str(), size);
    if (!memory && !(memory = createAt(path, size))) {
        warn("keep a journal", platform::lastError());
        return nullptr;
    }
    m_path = path;
    m_socket = journal::socketPath(path.view());
    m_folderLock = platform::OwnHandle(platform::keepFromCleaners(m_folder.c_str()));
    return memory;
}

char* JournalFile::createInMemory(uint32_t pid, int64_t startedUnixNs, uint64_t size) {
    if (journal::isFolderChosen() || platform::spaceOf(m_folder.c_str()).inMemory)
        return nullptr;
    const base::Path wanted = platform::memoryFolder();
    if (wanted.empty() || !platform::makeFolder(wanted.c_str()))
        return nullptr;
    const base::Path folder = journal::memoryFolder();
    if (folder.empty() || !leavesHalfFree(folder, size))
        return nullptr;
    return createAt(journal::journalPath(folder.view(), pid, startedUnixNs), size);
}

char* JournalFile::createAt(const base::Path& path, uint64_t size) {
    const base::Path draft = journal::draftPath(path.view());
    const platform::Handle file = platform::createLocked(draft.c_str(), size);
    if (file == platform::kNoHandle)
        return nullptr;
    char* memory = platform::mapFile(file, size);
    if (!memory) {
        platform::removeFile(draft.c_str());
        platform::closeHandle(file);
        return nullptr;
    }
    m_file = platform::OwnHandle(file);
    m_draft = draft;
    m_target = path;
    return memory;
}

bool JournalFile::publish() {
    if (!platform::renameFile(m_draft.c_str(), m_target.c_str()))
        return false;
    m_draft.clear();
    return m_target.view() == m_path.view() || platform::makeLink(m_target.c_str(), m_path.c_str());
}

void JournalFile::remove() const {
    for (const base::Path* path : {&m_socket, &m_path, &m_target, &m_draft}) {
        if (!path->empty())
            platform::removeFile(path->c_str());
    }
}

void JournalFile::removeSocket() const {
    if (!m_socket.empty())
        platform::removeFile(m_socket.c_str());
}

void JournalFile::close() {
    m_file.close();
    m_folderLock.close();
}

void JournalFile::warn(const char* what, const char* why) const {
    base::Path line("Cannot ");
    line.add(what).add(" in ").add(base::clipped(m_folder.view(), 3000)).add(": ").add(why);
    line.add(". The game runs on, but no inspector can attach. Set STATESCOPE_DIR to another folder.");
    platform::warn(line.empty() ? "There is not enough memory for a journal." : line.view());
}

} // namespace statescope::hook
