#include "sources/saving/safe_file.h"

#include "base/strings.h"

#include <QFileInfo>
#include <QSaveFile>

#include <cerrno>

namespace inspector {

Produce contentOf(std::string_view bytes) {
    return [bytes](const Write& write) {
        write(bytes);
        return std::nullopt;
    };
}

SaveResult saveFile(const QString& path, const Produce& produce) {
    if (QFileInfo(path).isDir())
        return {.error = cannotWrite(path, EISDIR)};
    QFile special(path);
    QSaveFile replacement(path);
    QFileDevice& file = isSpecialFile(path) ? static_cast<QFileDevice&>(special) : replacement;
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        return {.error = cannotWrite(path, errno)};
    QString writeError;
    const std::optional<Error> error = produce([&](std::string_view bytes) {
        if (writeError.isEmpty() && file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
            writeError = cannotWrite(path, errno);
        return writeError.isEmpty();
    });
    if (!writeError.isEmpty())
        return {.error = writeError};
    if (!error && replacement.isOpen() && !replacement.commit())
        return {.error = cannotWrite(path, errno)};
    return SaveResult::of(error);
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
