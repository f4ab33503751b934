// Where a history comes from: a running game, a crash journal, a recording, JSON Lines or a pipe.
#pragma once

#include "history/history.h"

#include <QObject>

namespace inspector {

class Feed;
class Saving;
class Spool;
struct FeedUpdate;

struct SourceOptions {
    /// Keep the records in a temporary file, so that save() works.
    bool savable = true;
    /// Also write them to this recording as they come, so that it is usable even if this process is killed.
    /// A file that is already there survives unless the new one is written in full. See recordingError().
    QString recordTo;
    /// Tell a game that waits for a client to go, as soon as it answers. Otherwise see GameSource::go().
    bool saysGo = true;
};

/// Reads and decodes on a thread of its own, and hands out immutable snapshots. Use it on the thread that
/// made it, which needs an event loop: nothing is signalled before that loop runs, so connect right after
/// making it. It may be destroyed at any time, also from its own signals; that cancels the reading and harms
/// no game.
class Source : public QObject {
    Q_OBJECT

public:
    enum class Type : uint8_t { Game, Journal, File, Pipe };
    enum class Stage : uint8_t {
        /// Reading a file, waiting for a launched game, or catching up with a running one.
        Loading,
        /// Up to date with a game or pipe that goes on.
        Following,
        /// All is read. History::ending says how the game ended.
        Finished,
        /// See error(). history() keeps whatever was read before.
        Failed,
    };

    /// A recording, a journal or JSON Lines, told apart by content; "-" is the standard input. Never null: a
    /// file that cannot be read makes the source fail. For a running game see GameSource.
    static std::unique_ptr<Source> open(const QString& path, const SourceOptions& options = {});
    ~Source() override;

    Type type() const { return m_type; }
    /// Of the file or journal; "-" for the standard input; empty until a launched game has appeared.
    QString path() const { return m_path; }
    /// For a title: "demo-game · pid 4812", "crash.statescope", "standard input". Plain text on one line.
    QString title() const;

    Stage stage() const { return m_stage; }
    bool isOver() const { return m_stage == Stage::Finished || m_stage == Stage::Failed; }
    /// Why it failed: names the file or game, the cause, and what to do.
    QString error() const { return m_error; }
    /// Part of the input could not be read. History::notes says which.
    bool damaged() const { return m_damaged; }
    /// From 0 to 1 while a file loads; negative where the size is not known.
    double progress() const { return m_progress; }

    /// The latest snapshot. Never null, but empty at first. Later ones keep every index.
    HistoryPtr history() const { return m_history; }

    /// Cancels a load, or lets go of a game, which runs on. The source keeps what it has, and soon finishes.
    void stop();

    /// Starts to write everything read so far as a recording. The source may go on, or be destroyed,
    /// meanwhile.
    std::unique_ptr<Saving> save(const QString& path) const;
    /// Why SourceOptions::recordTo could not be written; empty while all is well. Final once isOver().
    QString recordingError() const { return m_recordingError; }

signals:
    /// About one in 16 ms at most, and none while nothing changes. A running game's `now` moves three times a
    /// second.
    void historyChanged();
    /// Comes after the historyChanged() that belongs to it.
    void stageChanged();
    void progressChanged();
    void recordingFailed();

protected:
    Source(Type type, QString path, SourceOptions options);

    /// Moves the feed to a new thread and starts it.
    void start(std::unique_ptr<Feed> feed);
    /// Null before start(). It lives on its own thread.
    Feed* feed() const;
    /// Takes over the update's values, before any signal.
    virtual void absorb(const FeedUpdate& update);
    /// Follows historyChanged() and precedes stageChanged().
    virtual void announce(const FeedUpdate& update);

private:
    void deliver();

    struct Worker;
    std::unique_ptr<Worker> m_worker;
    SourceOptions m_options;
    std::shared_ptr<Spool> m_spool;
    Type m_type;
    QString m_path;
    Stage m_stage = Stage::Loading;
    QString m_error;
    QString m_recordingError;
    bool m_damaged = false;
    double m_progress = -1;
    HistoryPtr m_history;
};

} // namespace inspector
