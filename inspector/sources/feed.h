// The half of a Source that lives on its thread: gets records from somewhere, decodes, spools and publishes.
#pragma once

#include "history/build/history_builder.h"
#include "sources/game/game_source.h"

#include <QElapsedTimer>

class QTimer;

namespace inspector {

class Recorder;

/// What a feed tells its source.
struct FeedUpdate {
    /// Null if it has not changed.
    HistoryPtr history;
    /// Commands that were carried out since the last update, in order.
    std::vector<std::pair<uint32_t, Answer>> answers;
    /// By breakpoint: the counts that changed since the last update.
    std::map<uint32_t, uint32_t> hits;
    bool hookOverdue = false;

    // The rest is the present state, whole in every update.
    Source::Type type = Source::Type::File;
    QString path;
    Source::Stage stage = Source::Stage::Loading;
    QString error;
    QString recordingError;
    bool damaged = false;
    double progress = -1;
    uint32_t pid = 0;
    uint32_t launchedPid = 0;
    GameStatus status;
    std::optional<ProgramExit> programExit;

    /// Makes up for an earlier update that was never delivered.
    void include(FeedUpdate earlier);
};

class Feed : public QObject {
public:
    using Publish = std::function<void(FeedUpdate)>;

    Feed(Source::Type type, const QString& path);
    ~Feed() override;

    /// Before it moves to its thread. `spool` may be null.
    void prepare(const QString& recordTo, std::shared_ptr<Spool> spool, Publish publish);
    void start();
    /// Ends the reading early.
    virtual void stop() = 0;

protected:
    virtual void begin() = 0;

    /// Takes whole records. If they make no sense it ends the feed, and returns false.
    bool commit(std::string_view records);
    void addNote(const std::string& text);
    void addEnd(format::EndKind how, int signal = 0, int exitCode = -1);
    const History& history() const { return m_builder.history(); }

    /// Changes to it reach the source with the next publish.
    FeedUpdate& state() { return m_state; }
    const FeedUpdate& state() const { return m_state; }
    void publishSoon();
    void publishNow();

    bool isOver() const;
    /// Loading is done, and more may come.
    void follow();
    void finish();
    void fail(const QString& error);
    /// Keeps what was read from a journal before this error, if anything was.
    void journalFailed(const std::string& error);
    /// The last chance to change state() before the feed is over.
    virtual void ending() {}
    /// What messages call the input.
    virtual QString subject() const;

private:
    void publishAtIntervalOf(int intervalMs);
    void end(Source::Stage stage, const QString& error);

    HistoryBuilder m_builder;
    FeedUpdate m_state;
    bool m_historyChanged = false;
    QString m_recordTo;
    std::unique_ptr<Recorder> m_recorder;
    std::shared_ptr<Spool> m_spool;
    std::string m_recording;
    Publish m_publish;
    QTimer* m_publishTimer;
    QElapsedTimer m_sincePublish;
};

/// For a recording, a journal or JSON Lines, in a file or a pipe.
std::unique_ptr<Feed> makeFileFeed(const QString& path);

} // namespace inspector
