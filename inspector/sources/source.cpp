#include "sources/source.h"

#include "sources/feed.h"
#include "sources/saving/saving.h"
#include "sources/saving/spool.h"
#include "words/labels.h"

#include <QFileInfo>
#include <QPointer>
#include <QThread>
#include <QThreadPool>

namespace inspector {

struct Source::Worker {
    QThread thread;
    Feed* feed = nullptr;
    std::mutex mutex;
    /// However slow the source's thread is, only one update ever waits for it.
    std::optional<FeedUpdate> waiting;
};

Source::Source(Type type, QString path, SourceOptions options)
    : m_worker(std::make_unique<Worker>()), m_options(std::move(options)),
      m_spool(m_options.savable ? std::make_shared<Spool>() : nullptr), m_type(type), m_path(std::move(path)),
      m_history(std::make_shared<const History>()) {}

std::unique_ptr<Source> Source::open(const QString& path, const SourceOptions& options) {
    std::unique_ptr<Source> source(new Source(path == "-" ? Type::Pipe : Type::File, path, options));
    source->start(makeFileFeed(path));
    return source;
}

Source::~Source() {
    if (!m_worker->feed)
        return;
    // Through the feed's queue, so that the commands given before are still sent.
    QMetaObject::invokeMethod(m_worker->feed, [] { QThread::currentThread()->quit(); });
    m_worker->thread.wait();
    // Deleting a long spool's file takes tens of milliseconds, which a window would feel.
    if (QThreadPool* pool = m_spool ? QThreadPool::globalInstance() : nullptr)
        pool->start([last = std::move(m_spool)] {});
}

void Source::start(std::unique_ptr<Feed> feed) {
    feed->prepare(m_options.recordTo, m_spool, [this](FeedUpdate update) {
        const std::lock_guard lock(m_worker->mutex);
        if (m_worker->waiting)
            update.include(std::move(*m_worker->waiting));
        else
            QMetaObject::invokeMethod(this, &Source::deliver, Qt::QueuedConnection);
        m_worker->waiting = std::move(update);
    });
    Feed* running = m_worker->feed = feed.release();
    running->moveToThread(&m_worker->thread);
    connect(&m_worker->thread, &QThread::finished, running, &QObject::deleteLater);
    m_worker->thread.setObjectName("source");
    m_worker->thread.start();
    // By way of this thread's event loop, so that the commands given until then reach the feed first.
    QMetaObject::invokeMethod(
        this, [running] { QMetaObject::invokeMethod(running, &Feed::start); }, Qt::QueuedConnection);
}

Feed* Source::feed() const {
    return m_worker->feed;
}

QString Source::title() const {
    const GameInfo& game = m_history->game;
    std::string text;
    if (m_type == Type::Game || m_type == Type::Journal) {
        text = game.name.empty() ? "game" : game.name;
        if (game.pid != 0)
            text += " · pid " + std::to_string(game.pid);
    } else {
        text = m_path == "-" ? "standard input" : QFileInfo(m_path).fileName().toStdString();
    }
    return QString::fromStdString(printable(text));
}

void Source::stop() {
    QMetaObject::invokeMethod(feed(), &Feed::stop);
}

std::unique_ptr<Saving> Source::save(const QString& path) const {
    return std::make_unique<Saving>(m_spool, path);
}

void Source::absorb(const FeedUpdate& update) {
    if (update.history)
        m_history = update.history;
    m_type = update.type;
    m_path = update.path;
    m_stage = update.stage;
    m_error = update.error;
    m_recordingError = update.recordingError;
    m_damaged = update.damaged;
    m_progress = update.progress;
}

void Source::announce(const FeedUpdate&) {}

void Source::deliver() {
    FeedUpdate update;
    {
        const std::lock_guard lock(m_worker->mutex);
        if (!m_worker->waiting)
            return;
        update = std::move(*m_worker->waiting);
        m_worker->waiting.reset();
    }
    const bool newStage = update.stage != m_stage;
    const bool progressed = update.progress != m_progress;
    const bool stoppedRecording = update.recordingError != m_recordingError;
    absorb(update);

    const QPointer<Source> alive(this);
    if (update.history)
        emit historyChanged();
    if (alive && progressed)
        emit progressChanged();
    if (alive)
        announce(update);
    if (alive && stoppedRecording)
        emit recordingFailed();
    if (alive && newStage)
        emit stageChanged();
}

} // namespace inspector
