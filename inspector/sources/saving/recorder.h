// Writes a recording while it is being made, so that it outlives this process.
#pragma once

#include <QString>

#include <string_view>

namespace inspector {

/// Nothing appears at the path before the first append(). A file that was there then steps aside, as
/// "PATH.previous-XXXXXX", until the new one is sealed. If writing fails it comes back, and what was recorded
/// stays as "PATH.partial-XXXXXX".
class Recorder {
public:
    /// Finds out at once whether the place can be written.
    explicit Recorder(const QString& path);
    /// Seals the recording.
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// Takes what appendToRecording() makes.
    void append(std::string_view bytes);
    void seal();
    /// Empty while all is well.
    QString error() const { return m_error; }

private:
    bool write(std::string_view bytes);
    bool takePlace();
    void fail(int error);
    /// The name of a new, empty file beside the target; empty if there can be none.
    QByteArray reserveName(const char* suffix) const;

    QString m_path;
    /// With links followed.
    QByteArray m_target;
    QByteArray m_draft;
    QByteArray m_previous;
    int m_descriptor = -1;
    bool m_begun = false;
    bool m_inPlace = false;
    QString m_error;
};

} // namespace inspector
