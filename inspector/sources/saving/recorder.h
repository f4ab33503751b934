// Writes a recording while it is being made, so that it outlives this process.
#pragma once

#include <QFile>

#include <string_view>

namespace inspector {

/// Nothing appears at the path before the first append(). A file that was there is then renamed to
/// "PATH.previous-XXXXXX" until the new one is sealed. If writing fails it gets its name back, and what was
/// recorded stays as "PATH.partial-XXXXXX".
class Recorder {
public:
    /// Finds out at once whether the place can be written.
    explicit Recorder(const QString& path);
    ~Recorder() { seal(); }

    /// Takes what appendToRecording() makes.
    void append(std::string_view bytes);
    void seal();
    /// Empty while all is well.
    QString error() const { return m_error; }

private:
    QString sideName(const char* role) const { return m_file.fileName() + '.' + role + '-' + m_tag; }
    bool create();
    bool write(std::string_view bytes);
    void fail(int error);

    QString m_path;
    /// Named with links followed.
    QFile m_file;
    /// The random XXXXXX.
    QString m_tag;
    /// Where the old file is meanwhile; empty if there was none.
    QString m_previous;
    /// The file holds records.
    bool m_begun = false;
    QString m_error;
};

} // namespace inspector
