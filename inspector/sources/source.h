// Where a history comes from: a running game, a crash journal, a recording, JSON Lines or a pipe.
#pragma once

#include "format/auto_records.h"
#include "format/protocol.h"
#include "history/history.h"
#include "sources/game/launch.h"
#include "sources/saving/safe_file.h"

#include <QObject>
#include <QThread>

#include <atomic>
#include <mutex>

template <class T>
class QFuture;

namespace inspector {

struct AutoRun;
class Feed;
class ProcessHandle;
class Spool;
struct RemarkEdits;
struct FeedUpdate;

using format::RunState;
using format::StopReason;

enum class SourceType : uint8_t { Game, Journal, File, Pipe };

enum class SourceStage : uint8_t {
    /// Reading a file, waiting for a launched game, or catching up with a running one.
    Loading,
    /// Up to date with a game or pipe that goes on.
    Following,
    /// All is read. History::ending says how the game ended.
    Finished,
    /// See error(). history() keeps whatever was read before.
    Failed,
};

struct GameStatus {
    /// Commands can be sent. False before the game has answered, and after it has ended or been let go.
    bool connected = false;
    /// It is alive but does not answer: stopped by a signal or a native debugger. The history is then read
    /// from its journal, and commands wait until it thaws.
    bool frozen = false;
    RunState state = RunState::Running;
    StopReason reason = StopReason::None;
    /// Counts the times that the game has stopped.
    uint32_t stops = 0;
    /// The number of the breakpoint that stopped it, if that is one of this source's; else 0.
    uint32_t breakpoint = 0;
    /// Instance::id of the instance whose transition stopped it, or 0.
    uint32_t instanceId = 0;

    bool stopped() const { return connected && (state == RunState::Paused || state == RunState::Held); }
    bool operator==(const GameStatus&) const = default;
};

/// What is known about a source at one moment. Source and GameSource describe the fields.
struct SourceState {
    SourceType type = SourceType::File;
    QString path;
    SourceStage stage = SourceStage::Loading;
    QString error;
    QString recordingError;
    QString recordingPath;
    bool damaged = false;
    double progress = -1;
    std::shared_ptr<const AutoRun> autoRun;

    /// As the game knows itself. In a PID namespace or under Wine, that is another process's ID here.
    uint32_t pid = 0;
    /// Null until its socket has been reached.
    std::shared_ptr<const ProcessHandle> process;
    /// Of the program that was launched, which may be a script.
    uint32_t launchedPid = 0;
    std::shared_ptr<const ProcessHandle> launchedProcess;
    GameStatus status;
    std::optional<ProgramExit> programExit;

    bool isOver() const { return stage == SourceStage::Finished || stage == SourceStage::Failed; }
};

struct SourceOptions {
    /// Keep the records in a temporary file, so that save() works.
    bool savable = true;
    /// Also write them to this recording as they come, so that it is usable even if this process is killed.
    /// A file that is already there survives unless the new one is written in full. See recordingError().
    Output recordTo;
    /// Replace nothing, but number that name if it is taken. See recordingPath().
    bool recordsToNewName = false;
    /// Tell a game that waits for a client to go, as soon as it answers. Otherwise see GameSource::go().
    bool saysGo = true;
    ShapeChoices shapes;
};

/// Set it to cancel a job that writes a file. QFuture::cancel() would also drop the job's result, which
/// tells whether the file had been replaced by then.
using CancelFlag = std::shared_ptr<std::atomic<bool>>;

/// Reads and decodes on a thread of its own, and hands out immutable snapshots. Use it on the thread that
/// made it, which needs an event loop: nothing is signalled before that loop runs, so connect right after
/// making it. It may be destroyed at any time, also from its own signals; that cancels the reading and harms
/// no game.
class Source : public QObject {
    Q_OBJECT
public:
    using Type = SourceType;
    using Stage = SourceStage;

    /// A recording, a journal or JSON Lines, told apart by content; "-" is the standard input. Never null: a
    /// file that cannot be read makes the source fail. For a running game see GameSource.
    static std::unique_ptr<Source> open(const QString& path, const SourceOptions& options = {});
    ~Source() override;

    Type type() const { return m_state.type; }
    /// Of the file or journal; "-" for the standard input; empty until a launched game has appeared.
    QString path() const { return m_state.path; }
    /// For a title: "demo-game · pid 4812", "crash.statescope", "standard input". Plain text on one line.
    QString title() const;

    Stage stage() const { return m_state.stage; }
    bool isOver() const { return m_state.isOver(); }
    /// Why it failed: names the file or game, the cause, and what to do.
    QString error() const { return m_state.error; }
    /// Part of the input could not be read. History::notes says which.
    bool damaged() const { return m_state.damaged; }
    /// From 0 to 1 while a file loads; negative where the size is not known.
    double progress() const { return m_state.progress; }

    /// The latest snapshot. Never null, but empty at first. Later ones keep every index.
    HistoryPtr history() const { return m_history; }
    /// Null unless the game was watched through the preloaded library. It changes with history().
    std::shared_ptr<const AutoRun> autoRun() const { return m_state.autoRun; }
    /// Shows or hides one of its candidates, for all of the history and in every save() from now on.
    virtual void choose(format::Choice choice);

    /// Cancels a load, or lets go of a game, which runs on. The source keeps what it has, and soon finishes.
    void stop();

    /// Reads all that has come so far again, with these shapes. It needs SourceOptions::savable, and does
    /// nothing if they are the shapes in use.
    void setShapes(const ShapeChoices& shapes);

    /// Puts the user's note at a moment of history(), in place of the one that is there; an empty text
    /// removes it. It shows with the next historyChanged(), and is in every save() from now on.
    void setRemark(const When& at, const std::string& text);
    /// setRemark() has been called since the last save() that succeeded began.
    bool hasUnsavedRemarks() const;

    /// Starts to write everything read so far as a recording. The source may go on, or be destroyed,
    /// meanwhile. A file that is already there is replaced only once the new one is whole. Progress is in
    /// percent. It replaces neither the source's own file nor any of `inputs`.
    QFuture<SaveResult> save(const QString& path, const CancelFlag& cancelled = {},
                             const QStringList& inputs = {}) const;
    /// The same for what lies between two times of history(), both included: see formats/recording_part.h.
    /// The notes stay unsaved.
    QFuture<SaveResult> savePart(const QString& path, int64_t fromNs, int64_t toNs,
                                 const CancelFlag& cancelled = {}, const QStringList& inputs = {}) const;
    /// save() for a file that is not the user's own. The notes stay unsaved.
    QFuture<SaveResult> saveCopy(const QString& path) const;
    /// Hands `write` what savePart() would save. It blocks.
    std::optional<Error> writeRecording(const Write& write, int64_t fromNs, int64_t toNs) const;
    /// Why SourceOptions::recordTo could not be written; empty while all is well. Final once isOver().
    QString recordingError() const { return m_state.recordingError; }
    /// Where that recording is, once isOver().
    QString recordingPath() const { return m_state.recordingPath; }

signals:
    /// About one in 16 ms at most, and none while nothing changes. A running game's `now` moves three times a
    /// second.
    void historyChanged();
    /// Comes before the first historyChanged() with new shapes or other candidates. That snapshot keeps no
    /// index of the earlier ones.
    void historyRebuilt();
    /// Comes after the historyChanged() that belongs to it.
    void stageChanged();
    void progressChanged();
    void recordingFailed();

protected:
    /// Moves the feed to a new thread and starts it.
    Source(std::unique_ptr<Feed> feed, const SourceOptions& options);

    /// It lives on its own thread.
    Feed* feed() const { return m_feed; }
    const SourceState& state() const { return m_state; }
    /// Called after historyChanged() and before stageChanged().
    virtual void emitGameSignals(const FeedUpdate&, const SourceState& /*before*/) {}

private:
    void queueUpdate(FeedUpdate update);
    void applyUpdate();
    struct SaveJob;
    QFuture<SaveResult> startSaving(const SaveJob& job) const;

    SourceState m_state;
    HistoryPtr m_history;
    ShapeChoices m_shapes;
    std::shared_ptr<Spool> m_spool;
    std::shared_ptr<RemarkEdits> m_remarkEdits;
    QThread m_thread;
    /// Deleted when its thread ends.
    Feed* m_feed;
    std::mutex m_queueMutex;
    /// Updates are merged while they wait, so a slow receiver never has more than one to apply.
    std::unique_ptr<FeedUpdate> m_queued;
};

} // namespace inspector
