#include "sources/saving/spool.h"

#include <algorithm>

namespace inspector {

void Spool::append(std::string_view bytes) {
    const std::lock_guard lock(m_mutex);
    // Unbuffered, so that a write tells how much reached the disk.
    QFile& file = m_file;
    if (m_overflow.isEmpty() && (file.isOpen() || file.open(QFile::ReadWrite | QFile::Unbuffered)) &&
        file.seek(m_fileSize)) {
        const qint64 written = std::max<qint64>(file.write(bytes.data(), std::ssize(bytes)), 0);
        m_fileSize += written;
        bytes.remove_prefix(written);
    }
    m_overflow.append(bytes.data(), std::ssize(bytes));
}

qint64 Spool::size() {
    const std::lock_guard lock(m_mutex);
    return m_fileSize + m_overflow.size();
}

QByteArray Spool::read(qint64 offset, qint64 most) {
    const std::lock_guard lock(m_mutex);
    if (offset >= m_fileSize)
        return m_overflow.mid(offset - m_fileSize, most);
    return m_file.seek(offset) ? m_file.read(std::min(most, m_fileSize - offset)) : QByteArray();
}

} // namespace inspector
