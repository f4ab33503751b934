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
    SourceState state;
    /// Null if it has not changed.
    HistoryPtr history;
    /// It was read anew, with other shapes or candidates.
    bool rebuilt = false;
    /// Commands that were carried out since the last update, in order.
    std::vector<std::pair<uint32_t, Answer>> answers;
    /// By breakpoint: the counts that changed since the last update.
    std::map<uint32_t, uint32_t> hits;
    bool hookOverdue = false;

    /// Takes in an earlier update that was never applied.
    void mergeEarlier(FeedUpdate earlier);
};

class Feed : public QObject {
    Q_OBJECT
public:
    explicit Feed(const SourceState& state);
    ~Feed() override;

    /// Before it moves to its thread. `spool` may be null.
    void prepare(const SourceOptions& options, std::shared_ptr<Spool> spool);
    void start();
    void setShapes(const ShapeChoices& shapes);
    /// These two work when the feed is over too.
    void setRemark(const When& at, const std::string& text);
    void choose(format::Choice choice);
    /// Ends the reading early.
    virtual void stop() = 0;
    /// Changes to it reach the source with the next update.
    SourceState& state() { return m_update.state; }
    const SourceState& state() const { return m_update.state; }

signals:
    void published(const inspector::FeedUpdate& update);

protected:
    virtual void begin() = 0;

    /// Takes whole records. If they make no sense it ends the feed, and returns false.
    bool commit(std::string_view records);
    void addNote(const std::string& text);
    void addEnd(format::EndKind how, int signal = 0, int exitCode = -1);
    const History& history() const { return m_builder->history(); }

    const SourceOptions& options() const { return m_options; }
    FeedUpdate& nextUpdate() { return m_update; }
    void publishSoon();
    void publishNow();

    bool isOver() const { return state().isOver(); }
    /// Loading is done, and more may come.
    void follow();
    void finish() { end(Source::Stage::Finished, {}); }
    void fail(const QString& error) { end(Source::Stage::Failed, error); }
    void cannotRead(const QString& cause) { fail("cannot read " + subject() + ": " + cause); }
    /// Keeps what was read from a journal before this error, if anything was.
    void journalFailed(const std::string& error);
    /// The last chance to change state() before the feed is over.
    virtual void aboutToEnd() {}
    /// What messages call the input.
    virtual QString subject() const;

private:
    void addUsersRecords(std::string_view records);
    void publishAtIntervalOf(int intervalMs);
    void end(Source::Stage stage, const QString& error);

    std::unique_ptr<HistoryBuilder> m_builder;
    FeedUpdate m_update;
    bool m_historyChanged = false;
    SourceOptions m_options;
    std::unique_ptr<Recorder> m_recorder;
    std::shared_ptr<Spool> m_spool;
    std::string m_recording;
    QTimer* m_publishTimer;
    QElapsedTimer m_sincePublish;
};

} // namespace inspector
