// Writes a file so that a failure never damages the one that is already there.
#pragma once

#include <QFileDevice>

#include <memory>
#include <string_view>

namespace inspector {

/// The file appears, whole, at commit(). A device or a pipe is written directly, not replaced.
class SafeFile {
public:
    explicit SafeFile(const QString& path);

    /// False once anything has failed, opening included.
    bool write(std::string_view bytes);
    bool commit();
    /// Names the file, the cause and what to do; empty while all is well.
    QString error() const { return m_error; }

private:
    void fail();

    QString m_path;
    std::unique_ptr<QFileDevice> m_file;
    QString m_error;
};

/// A path as messages show it: in quotes, and safe for a terminal.
QString quotedPath(const QString& path);
/// The message for a write to `path` that failed with this `errno`.
QString cannotWrite(const QString& path, int error);
/// Something is there that must be written to rather than replaced, such as /dev/null or a pipe.
bool isSpecialFile(const QString& path);

} // namespace inspector
