// Keeps a source's recording in a temporary file, until someone wants to save it.
#pragma once

#include <QTemporaryFile>

#include <mutex>
#include <string_view>

namespace inspector {

/// One thread may append while others read. What does not fit on the disk is kept in memory.
class Spool {
public:
    void append(std::string_view bytes);
    qint64 size();
    /// Some of the bytes from `offset` on, `most` at most. Empty at the end, or if they cannot be read.
    QByteArray read(qint64 offset, qint64 most);

private:
    std::mutex m_mutex;
    QTemporaryFile m_file;
    qint64 m_fileSize = 0;
    QByteArray m_overflow;
};

} // namespace inspector
