#include "sources/os/files.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace inspector {

bool openInput(QFile& file, const QString& path) {
    constexpr QIODevice::OpenMode kMode = QIODevice::ReadOnly | QIODevice::Unbuffered;
    if (path == "-")
        return file.open(STDIN_FILENO, kMode);
    const int descriptor = ::open(qUtf8Printable(path), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return descriptor >= 0 && file.open(descriptor, kMode, QFile::AutoCloseHandle);
}

InputPiece readAvailable(const QFile& file) {
    InputPiece piece;
    piece.bytes.resize(file.isSequential() ? 64 << 10 : 256 << 10);
    const ssize_t count = ::read(file.handle(), piece.bytes.data(), piece.bytes.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN)
        piece.error = errno;
    piece.last = count == 0 || piece.error != 0;
    piece.bytes.resize(std::max<ssize_t>(count, 0));
    return piece;
}

bool standardInputIsTerminal() {
    return ::isatty(STDIN_FILENO) != 0;
}

bool syncToDisk(const QFile& file) {
    return ::fsync(file.handle()) == 0;
}

bool makePipe(int (&ends)[2]) {
    if (::pipe(ends) != 0)
        return false;
    for (const int end : ends) {
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
        ::fcntl(end, F_SETFL, O_NONBLOCK);
    }
    return true;
}

} // namespace inspector
