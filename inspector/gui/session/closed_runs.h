// Keeps the runs that no file holds when they are closed, so that closing one, or the window, loses nothing.
#pragma once

#include "sources/saving/safe_file.h"

#include <QFuture>
#include <QStringList>

#include <vector>

namespace inspector {

class Notices;
class Source;

class ClosedRuns : public QObject {
public:
    static constexpr int kMostKept = 20;
    /// Of them all, though the newest is kept whatever its size.
    static constexpr qint64 kMostBytes = qint64{1} << 30;

    /// Failures go to `notices`.
    explicit ClosedRuns(Notices& notices) : m_notices(notices) {}
    /// Waits for what is being written.
    ~ClosedRuns() override;

    /// Starts to save a game's or a pipe's history. Returns false if there is no need.
    bool keep(const Source& source);
    /// The recordings, the last closed first, with those that are still being written.
    QStringList paths() const;
    void waitUntilWritten();

private:
    void removeOldest() const;

    Notices& m_notices;
    std::vector<std::pair<QString, QFuture<SaveResult>>> m_writing;
    qint64 m_lastClosedMs = 0;
};

} // namespace inspector
