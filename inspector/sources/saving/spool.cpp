#include "sources/saving/spool.h"

#include <cerrno>
#include <unistd.h>

namespace inspector {

size_t writeAll(int descriptor, std::string_view bytes) {
    size_t done = 0;
    while (done < bytes.size()) {
        const ssize_t written = ::write(descriptor, bytes.data() + done, bytes.size() - done);
        if (written > 0)
            done += written;
        else if (written == 0 || errno != EINTR)
            break;
    }
    return done;
}

void Spool::append(std::string_view bytes) {
    const std::lock_guard lock(m_mutex);
    if (m_overflow.empty() && (m_file.isOpen() || m_file.open())) {
        const size_t written = writeAll(m_file.handle(), bytes);
        m_fileSize += written;
        bytes.remove_prefix(written);
    }
    m_overflow += bytes;
}

uint64_t Spool::size() const {
    const std::lock_guard lock(m_mutex);
    return m_fileSize + m_overflow.size();
}

std::string Spool::read(uint64_t offset, size_t most) const {
    const std::lock_guard lock(m_mutex);
    if (offset >= m_fileSize)
        return m_overflow.substr(offset - m_fileSize, most);
    std::string bytes(std::min<uint64_t>(most, m_fileSize - offset), '\0');
    const ssize_t count = ::pread(m_file.handle(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    bytes.resize(std::max<ssize_t>(count, 0));
    return bytes;
}

} // namespace inspector
