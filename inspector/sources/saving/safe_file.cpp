#include "sources/saving/safe_file.h"

#include "words/labels.h"

#include <QFileInfo>
#include <QSaveFile>

#include <cerrno>

namespace inspector {

SafeFile::SafeFile(const QString& path) : m_path(path) {
    if (isSpecialFile(path))
        m_file = std::make_unique<QFile>(path);
    else
        m_file = std::make_unique<QSaveFile>(path);
    errno = 0;
    if (!m_file->open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        if (QFileInfo(path).isDir())
            errno = EISDIR;
        fail();
    }
}

bool SafeFile::write(std::string_view bytes) {
    errno = 0;
    if (m_error.isEmpty() && m_file->write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
        fail();
    return m_error.isEmpty();
}

bool SafeFile::commit() {
    if (!m_error.isEmpty())
        return false;
    errno = 0;
    auto* replacement = qobject_cast<QSaveFile*>(m_file.get());
    if (replacement ? !replacement->commit() : !m_file->flush())
        fail();
    return m_error.isEmpty();
}

void SafeFile::fail() {
    const int error = errno;
    m_error = error != 0
                  ? cannotWrite(m_path, error)
                  : QStringLiteral("cannot write %1: %2").arg(quotedPath(m_path), m_file->errorString());
}

QString quotedPath(const QString& path) {
    return '"' + QString::fromStdString(printable(path.toStdString())) + '"';
}

QString cannotWrite(const QString& path, int error) {
    const auto cause = [error]() -> QString {
        switch (error) {
        case ENOSPC:
        case EDQUOT:
            return "the disk is full; free some space, or choose another place";
        case EFBIG:
            return "it would pass the limit on file sizes; raise the limit, or choose another place";
        case ENOENT:
            return "its folder does not exist; create it, or choose another place";
        case EISDIR:
            return "it is a folder; give the name of a file";
        default:
            return qt_error_string(error) + "; choose another place";
        }
    };
    return QStringLiteral("cannot write %1: %2").arg(quotedPath(path), cause());
}

bool isSpecialFile(const QString& path) {
    const QFileInfo info(path);
    return info.exists() && !info.isFile() && !info.isDir();
}

} // namespace inspector
