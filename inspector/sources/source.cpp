#include "sources/source.h"

#include "sources/feed.h"
#include "sources/saving/remark_edits.h"
#include "sources/saving/spool.h"
#include "words/labels.h"

#include <QFileInfo>
#include <QPointer>
#include <QThreadPool>

namespace inspector {

Source::Source(std::unique_ptr<Feed> feed, const SourceOptions& options)
    : m_state(feed->state()), m_history(std::make_shared<const History>()), m_shapes(options.shapes),
      m_spool(options.savable ? std::make_shared<Spool>() : nullptr),
      m_remarkEdits(std::make_shared<RemarkEdits>()), m_feed(feed.release()) {
    m_feed->prepare(options, m_spool);
    m_feed->moveToThread(&m_thread);
    connect(m_feed, &Feed::published, this, &Source::queueUpdate, Qt::DirectConnection);
    connect(&m_thread, &QThread::finished, m_feed, &QObject::deleteLater);
    m_thread.setObjectName("source");
    m_thread.start();
    if (!m_thread.isRunning()) {
        SourceState failed = m_state;
        failed.stage = Stage::Failed;
        failed.error = "cannot start a thread: out of memory, or over the limit on processes";
        queueUpdate({.state = failed});
        return;
    }
    // By way of this thread's event loop, so that the commands given until then reach the feed first.
    QMetaObject::invokeMethod(
        this, [this] { QMetaObject::invokeMethod(m_feed, &Feed::start); }, Qt::QueuedConnection);
}

Source::~Source() {
    // Through the feed's queue, so that the commands given before are still sent.
    QMetaObject::invokeMethod(m_feed, [this] { m_thread.quit(); });
    m_thread.wait();
    // Deleting a long spool's file takes tens of milliseconds, which a window would feel.
    if (QThreadPool* pool = m_spool ? QThreadPool::globalInstance() : nullptr)
        pool->start([last = std::move(m_spool)] {});
}

QString Source::title() const {
    const GameInfo& game = m_history->game;
    std::string text;
    if (m_state.type == Type::Game || m_state.type == Type::Journal) {
        text = game.name.empty() ? "game" : game.name;
        if (game.pid != 0)
            text += " · pid " + std::to_string(game.pid);
    } else {
        text = m_state.path == "-" ? "standard input" : QFileInfo(m_state.path).fileName().toStdString();
    }
    return QString::fromStdString(printable(text));
}

void Source::stop() {
    QMetaObject::invokeMethod(feed(), &Feed::stop);
}

void Source::setShapes(const ShapeChoices& shapes) {
    if (m_spool && std::exchange(m_shapes, shapes) != shapes)
        QMetaObject::invokeMethod(m_feed, [feed = m_feed, shapes] { feed->setShapes(shapes); });
}

void Source::choose(format::Choice choice) {
    QMetaObject::invokeMethod(m_feed, [feed = m_feed, choice] { feed->choose(choice); });
}

void Source::setRemark(const When& at, const std::string& text) {
    if (m_history->machines().empty())
        return;
    ++m_remarkEdits->made;
    const auto stored = std::make_shared<std::promise<void>>();
    m_remarkEdits->stored = stored->get_future().share();
    QMetaObject::invokeMethod(m_feed, [feed = m_feed, at, text, stored] {
        feed->setRemark(at, text);
        stored->set_value();
    });
}

bool Source::hasUnsavedRemarks() const {
    return m_remarkEdits->saved < m_remarkEdits->made;
}

/// Runs on the feed's thread.
void Source::queueUpdate(FeedUpdate update) {
    const std::lock_guard lock(m_queueMutex);
    if (m_queued)
        update.mergeEarlier(std::move(*m_queued));
    else
        QMetaObject::invokeMethod(this, &Source::applyUpdate, Qt::QueuedConnection);
    m_queued = std::make_unique<FeedUpdate>(std::move(update));
}

void Source::applyUpdate() {
    std::unique_lock lock(m_queueMutex);
    const std::unique_ptr<FeedUpdate> update = std::exchange(m_queued, nullptr);
    lock.unlock();
    const SourceState before = std::exchange(m_state, update->state);

    const QPointer<Source> alive(this);
    if (update->history) {
        m_history = update->history;
        if (update->rebuilt)
            emit historyRebuilt();
    }
    if (alive && update->history)
        emit historyChanged();
    if (alive && update->state.progress != before.progress)
        emit progressChanged();
    if (alive)
        emitGameSignals(*update, before);
    if (alive && update->state.recordingError != before.recordingError)
        emit recordingFailed();
    if (alive && update->state.stage != before.stage)
        emit stageChanged();
}

} // namespace inspector
