// Writes a recording while it is being made, so that it outlives this process.
#pragma once

#include "sources/saving/overwriting.h"

#include <QFile>

#include <string_view>

namespace inspector {

/// Nothing appears at the path before the first append(). A file that was there is then renamed to
/// "PATH.previous-XXXXXX" until the new one is sealed. If writing fails it gets its name back, and what was
/// recorded stays as "PATH.partial-XXXXXX".
class Recorder {
public:
    /// Finds out at once whether the place can be written. With `newName` it replaces nothing: if the name is
    /// taken by the first append(), "-2" or a higher number goes before its extension.
    Recorder(const Output& output, bool newName);
    ~Recorder() { seal(); }

    /// What the first append() must not replace may be added to until then.
    Output& output() { return m_output; }
    bool hasBegun() const { return m_begun; }
    /// Takes what appendToRecording() makes.
    void append(std::string_view bytes);
    void seal();
    /// Empty while all is well.
    QString error() const { return m_error; }
    /// Where the recording is. After seal() that holds even if someone has moved it.
    QString path() const { return m_output.path; }

private:
    QString sideName(const char* role) const { return m_file.fileName() + '.' + role + '-' + m_tag; }
    void begin(std::string_view bytes);
    bool create();
    bool createUnderNewName();
    bool write(std::string_view bytes);
    void fail(int error);
    void restorePrevious();

    Output m_output;
    bool m_newName;
    bool m_isSpecial;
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
