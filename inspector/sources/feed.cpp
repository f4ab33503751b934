#include "sources/feed.h"

#include "format/codec.h"
#include "formats/recording.h"
#include "sources/saving/recorder.h"
#include "sources/saving/safe_file.h"
#include "sources/saving/spool.h"

#include <QTimer>

namespace inspector {
namespace {

constexpr int kPublishIntervalMs = 16;
/// While only the clock, the frame number and the dispatched amounts move, repainting more often would keep
/// an idle window busy.
constexpr int kSteadyIntervalMs = 333;

bool isSteady(std::string_view records) {
    format::Record record;
    while (format::frontRecord(records, record) == format::Framing::Whole &&
           (record.kind == format::Kind::Progress || record.kind == format::Kind::Dispatch))
        records.remove_prefix(record.bytes.size());
    return records.empty();
}

} // namespace

void FeedUpdate::include(FeedUpdate earlier) {
    if (!history)
        history = std::move(earlier.history);
    answers.insert(answers.begin(), earlier.answers.begin(), earlier.answers.end());
    hits.merge(earlier.hits);
    hookOverdue = hookOverdue || earlier.hookOverdue;
}

Feed::Feed(Source::Type type, const QString& path) : m_publishTimer(new QTimer(this)) {
    m_state.type = type;
    m_state.path = path;
    m_publishTimer->setSingleShot(true);
    m_publishTimer->setTimerType(Qt::PreciseTimer);
    connect(m_publishTimer, &QTimer::timeout, this, &Feed::publishNow);
}

Feed::~Feed() = default;

void Feed::prepare(const QString& recordTo, std::shared_ptr<Spool> spool, Publish publish) {
    m_recordTo = recordTo;
    m_spool = std::move(spool);
    m_publish = std::move(publish);
}

void Feed::start() {
    if (isOver())
        return;
    if (!m_recordTo.isEmpty()) {
        m_recorder = std::make_unique<Recorder>(m_recordTo);
        if (!m_recorder->error().isEmpty())
            return fail(m_recorder->error());
    }
    begin();
}

bool Feed::commit(std::string_view records) {
    if (isOver() || records.empty())
        return !isOver();
    const std::optional<Error> error = m_builder.add(records);
    m_historyChanged = true;
    if (error && history().machines().empty()) {
        fail("cannot read " + subject() + ": " + QString::fromStdString(error->message));
        return false;
    }
    if (m_spool || m_recorder) {
        m_recording.clear();
        appendToRecording(records, m_recording);
    }
    if (m_spool)
        m_spool->append(m_recording);
    if (m_recorder) {
        m_recorder->append(m_recording);
        m_state.recordingError = m_recorder->error();
    }
    if (error) {
        m_state.damaged = true;
        finish();
        return false;
    }
    publishAtIntervalOf(isSteady(records) ? kSteadyIntervalMs : kPublishIntervalMs);
    return true;
}

void Feed::addNote(const std::string& text) {
    std::string record;
    format::append(record, format::Note{static_cast<uint32_t>(text.size()), 0}, {text});
    commit(record);
}

void Feed::addEnd(format::EndKind how, int signal, int exitCode) {
    std::string record;
    format::append(record, format::End{how, signal, exitCode, 0});
    commit(record);
}

void Feed::publishSoon() {
    publishAtIntervalOf(kPublishIntervalMs);
}

void Feed::publishAtIntervalOf(int intervalMs) {
    const qint64 dueMs =
        m_sincePublish.isValid() ? std::max<qint64>(intervalMs - m_sincePublish.elapsed(), 0) : 0;
    if (!m_publishTimer->isActive() || m_publishTimer->remainingTime() > dueMs)
        m_publishTimer->start(static_cast<int>(dueMs));
}

void Feed::publishNow() {
    m_publishTimer->stop();
    m_sincePublish.start();
    FeedUpdate update = m_state;
    if (std::exchange(m_historyChanged, false))
        update.history = m_builder.snapshot();
    m_state.answers.clear();
    m_state.hits.clear();
    m_state.hookOverdue = false;
    m_publish(std::move(update));
}

bool Feed::isOver() const {
    return m_state.stage == Source::Stage::Finished || m_state.stage == Source::Stage::Failed;
}

void Feed::follow() {
    if (m_state.stage != Source::Stage::Loading)
        return;
    m_state.stage = Source::Stage::Following;
    publishNow();
}

void Feed::finish() {
    end(Source::Stage::Finished, {});
}

void Feed::fail(const QString& error) {
    end(Source::Stage::Failed, error);
}

void Feed::journalFailed(const std::string& error) {
    if (history().machines().empty())
        return fail("cannot read " + subject() + ": " + QString::fromStdString(error));
    m_state.damaged = true;
    addNote("Not all of the history could be read: " + error + '.');
    addEnd(format::EndKind::Unknown);
    finish();
}

void Feed::end(Source::Stage stage, const QString& error) {
    if (isOver())
        return;
    m_state.stage = stage;
    m_state.error = error;
    ending();
    if (m_recorder) {
        m_recorder->seal();
        m_state.recordingError = m_recorder->error();
    }
    publishNow();
}

QString Feed::subject() const {
    return m_state.path == "-" ? QStringLiteral("the standard input") : quotedPath(m_state.path);
}

} // namespace inspector
