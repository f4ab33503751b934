// The running game's journal as a file: where it lives, and its names.
#pragma once

#include "platform/own_handle.h"

namespace statescope::hook {

/// A write to a mapped file can wait for its disk. So where the default folder is on one, the file is in
/// memory and the folder has a link to it. A folder that the user chose always has the file itself.
class JournalFile {
public:
    /// Zeroed memory that the file backs; null, after a warning, if there can be no file.
    char* create(uint32_t pid, int64_t startedUnixNs, uint64_t size);
    /// Gives the file its name, by which inspectors find it.
    bool publish();
    /// Takes all its names away, and the socket's. Whoever has it open can still read it.
    void remove() const;
    /// Leaves it as a crash would, but for the socket.
    void removeSocket() const;
    /// For a forked child, whose copies of the locks would outlive the game.
    void close();

    const platform::OwnHandle& handle() const { return m_file; }
    const base::Path& socketPath() const { return m_socket; }
    /// "Cannot <what> in <the folder>: <why>", and what to do about it.
    void warn(const char* what, const char* why) const;

private:
    char* createAt(const base::Path& path, uint64_t size);
    char* createInMemory(uint32_t pid, int64_t startedUnixNs, uint64_t size);

    base::Path m_folder;
    base::Path m_path;
    base::Path m_socket;
    /// The same as `m_path`, unless that is a link.
    base::Path m_target;
    base::Path m_draft;
    platform::OwnHandle m_file;
    platform::OwnHandle m_folderLock;
};

} // namespace statescope::hook
