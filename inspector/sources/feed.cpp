#include "sources/feed.h"

#include "base/strings.h"
#include "format/codec.h"
#include "formats/recording.h"
#include "formats/text_limits.h"
#include "sources/saving/recorder.h"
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

void FeedUpdate::mergeEarlier(FeedUpdate earlier) {
    if (!history)
        history = std::move(earlier.history);
    rebuilt = rebuilt || earlier.rebuilt;
    answers.insert(answers.begin(), earlier.answers.begin(), earlier.answers.end());
    hits.merge(earlier.hits);
    hookOverdue = hookOverdue || earlier.hookOverdue;
}

Feed::Feed(const SourceState& state) : m_update{.state = state}, m_publishTimer(new QTimer(this)) {
    m_publishTimer->setSingleShot(true);
    m_publishTimer->setTimerType(Qt::PreciseTimer);
    connect(m_publishTimer, &QTimer::timeout, this, &Feed::publishNow);
}

Feed::~Feed() = default;

void Feed::prepare(const SourceOptions& options, std::shared_ptr<Spool> spool) {
    m_options = options;
    m_spool = std::move(spool);
    m_builder = std::make_unique<HistoryBuilder>(options.shapes);
}

void Feed::setShapes(const ShapeChoices& shapes) {
    constexpr qint64 kPieceSize = 1 << 20;
    auto builder = std::make_unique<HistoryBuilder>(shapes);
    RecordingDecoder decoder;
    for (qint64 offset = 0; offset < m_spool->size();) {
        const QByteArray piece = m_spool->read(offset, kPieceSize);
        if (piece.isEmpty()) {
            return addNote("The shapes could not be changed: the temporary copy of this run cannot be read.");
        }
        offset += piece.size();
        std::string records;
        decoder.feed({piece.constData(), static_cast<size_t>(piece.size())}, records);
        builder->add(records);
    }
    m_builder = std::move(builder);
    m_historyChanged = m_update.rebuilt = true;
    publishNow();
}

void Feed::setRemark(const When& at, const std::string& text) {
    if (history().machines().empty())
        return;
    const std::string_view kept = cutTo(text, kMaxLongTextSize);
    std::string records;
    format::append(records,
                   format::Remark{{std::max<int64_t>(at.timeNs, 0), at.frame},
                                  m_builder->transitionsBefore(at),
                                  static_cast<uint32_t>(kept.size()),
                                  0},
                   {kept});
    if (kept.size() < text.size())
        appendNote("A note was cut to " + countOf(kMaxLongTextSize, "byte") + '.', records);
    addUsersRecords(records);
}

void Feed::choose(format::Choice choice) {
    std::string record;
    format::append(record, choice);
    addUsersRecords(record);
}

void Feed::addUsersRecords(std::string_view records) {
    if (isOver()) {
        m_builder->add(records);
        m_historyChanged = true;
        m_recording.clear();
        appendToRecording(records, m_recording);
        if (m_spool)
            m_spool->append(m_recording);
    } else {
        commit(records);
    }
    publishNow();
}

void Feed::start() {
    if (isOver())
        return;
    if (!m_options.recordTo.path.isEmpty()) {
        m_recorder = std::make_unique<Recorder>(m_options.recordTo, m_options.recordsToNewName);
        if (!m_recorder->error().isEmpty())
            return fail(m_recorder->error());
    }
    begin();
}

bool Feed::commit(std::string_view records) {
    if (isOver() || records.empty())
        return !isOver();
    const std::optional<Error> error = m_builder->add(records);
    m_historyChanged = true;
    if (error && history().machines().empty()) {
        cannotRead(QString::fromStdString(error->message));
        return false;
    }
    if (m_spool || m_recorder) {
        m_recording.clear();
        appendToRecording(records, m_recording);
    }
    if (m_spool)
        m_spool->append(m_recording);
    if (m_recorder) {
        if (const GameInfo& game = history().game; !m_recorder->hasBegun() && m_recorder->error().isEmpty())
            m_recorder->output().addGame(game.folder, game.program, game.arguments);
        m_recorder->append(m_recording);
        state().recordingError = m_recorder->error();
    }
    if (error) {
        state().damaged = true;
        finish();
        return false;
    }
    publishAtIntervalOf(isSteady(records) ? kSteadyIntervalMs : kPublishIntervalMs);
    return true;
}

void Feed::addNote(const std::string& text) {
    std::string record;
    appendNote(text, record);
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
    if (std::exchange(m_historyChanged, false)) {
        m_update.history = m_builder->snapshot();
        m_update.rebuilt = m_builder->takeRebuilt() || m_update.rebuilt;
        state().autoRun = m_builder->autoRun();
    }
    emit published(std::exchange(m_update, {.state = state()}));
}

void Feed::follow() {
    if (state().stage != Source::Stage::Loading)
        return;
    state().stage = Source::Stage::Following;
    publishNow();
}

void Feed::journalFailed(const std::string& error) {
    if (history().machines().empty())
        return cannotRead(QString::fromStdString(error));
    state().damaged = true;
    addNote("Not all of the history could be read: " + error + '.');
    addEnd(format::EndKind::Unknown);
    finish();
}

void Feed::end(Source::Stage stage, const QString& error) {
    if (isOver())
        return;
    state().stage = stage;
    state().error = error;
    aboutToEnd();
    if (m_recorder) {
        m_recorder->seal();
        state().recordingPath = m_recorder->path();
        state().recordingError = m_recorder->error();
    }
    publishNow();
}

QString Feed::subject() const {
    return state().path == "-" ? QStringLiteral("the standard input") : quotedPath(state().path);
}

} // namespace inspector
