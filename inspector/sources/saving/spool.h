// Keeps a source's recording in a temporary file, until someone wants to save it.
#pragma once

#include <QTemporaryFile>

#include <mutex>
#include <string>

namespace inspector {

/// One thread may append while others read. What does not fit on the disk is kept in memory.
class Spool {
public:
    void append(std::string_view bytes);
    uint64_t size() const;
    /// Some of the bytes from `offset` on, `most` at most. Empty at the end, or if they cannot be read.
    std::string read(uint64_t offset, size_t most) const;

private:
    mutable std::mutex m_mutex;
    QTemporaryFile m_file;
    uint64_t m_fileSize = 0;
    std::string m_overflow;
};

/// Returns how much was written. If that is not all, `errno` says why.
size_t writeAll(int descriptor, std::string_view bytes);

} // namespace inspector
