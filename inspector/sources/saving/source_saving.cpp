// Source's ways to write what it has read as a recording.
#include "formats/recording.h"
#include "formats/recording_part.h"
#include "sources/saving/remark_edits.h"
#include "sources/saving/spool.h"
#include "sources/source.h"

#include <QtConcurrentRun>

namespace inspector {
namespace {

/// Turns the pieces of a recording into those of its part.
class PartWriter {
public:
    PartWriter(int64_t fromNs, int64_t toNs, const ShapeChoices& shapes) : m_part(fromNs, toNs, shapes) {}

    std::string cut(std::string_view piece) {
        std::string whole;
        std::string records;
        m_decoder.feed(piece, whole);
        m_part.add(whole, records);
        return recorded(records);
    }

    Result<std::string> finish() {
        std::string records;
        if (const std::optional<Error> error = m_part.finish(records))
            return *error;
        return recorded(records);
    }

private:
    static std::string recorded(std::string_view records) {
        std::string recording;
        appendToRecording(records, recording);
        return recording;
    }

    RecordingDecoder m_decoder;
    RecordingPart m_part;
};

/// All that writing needs, so that it can outlive the source.
struct Content {
    std::shared_ptr<Spool> spool;
    std::shared_future<void> remarksStored;
    ShapeChoices shapes;
    int64_t fromNs = 0;
    int64_t toNs = kMaxNs;

    /// `progress` gets a percentage, and returns false to cancel.
    std::optional<Error> writeTo(const Write& write, const std::function<bool(int)>& progress) const {
        constexpr qint64 kPiece = 4 << 20;
        if (remarksStored.valid())
            remarksStored.wait();
        const qint64 size = spool->size();
        std::optional<PartWriter> part;
        if (fromNs > 0 || toNs < kMaxNs)
            part.emplace(fromNs, toNs, shapes);
        write(recordingMagic());
        for (qint64 done = 0; done < size;) {
            const QByteArray bytes = spool->read(done, std::min(kPiece, size - done));
            if (bytes.isEmpty())
                return Error{"cannot save the recording: its temporary copy cannot be read"};
            const std::string_view piece(bytes.constData(), bytes.size());
            done += bytes.size();
            if (!(part ? write(part->cut(piece)) : write(piece)) ||
                !progress(static_cast<int>(100 * done / size)))
                return Error{};
        }
        const Result<std::string> last = part ? part->finish() : std::string();
        if (!last)
            return Error{last.error()};
        write(*last + recordingSeal());
        return std::nullopt;
    }
};

} // namespace

struct Source::SaveJob {
    QString path;
    QStringList inputs;
    CancelFlag cancelled;
    int64_t fromNs = 0;
    int64_t toNs = kMaxNs;
    bool savesRemarks = false;
};

QFuture<SaveResult> Source::startSaving(const SaveJob& job) const {
    Output output{job.path, FileKind::Recording, job.inputs + QStringList(m_state.path)};
    output.addGame(m_history->game.folder, m_history->game.program, m_history->game.arguments);
    const Content content{m_spool, m_remarkEdits->stored, m_shapes, job.fromNs, job.toNs};
    return QtConcurrent::run([job, output, content, edits = m_remarkEdits,
                              made = m_remarkEdits->made](QPromise<SaveResult>& promise) {
        promise.setProgressRange(0, 100);
        const auto progress = [&](int percent) {
            promise.setProgressValue(percent);
            return !job.cancelled || !*job.cancelled;
        };
        const auto produce = [&](const Write& write) { return content.writeTo(write, progress); };
        const SaveResult result =
            content.spool && content.spool->size() > 0
                ? saveFile(output, produce)
                : SaveResult{.error = "there is nothing to save to " + quotedPath(output.path) + " yet"};
        if (result.saved && job.savesRemarks && edits->saved < made)
            edits->saved = made;
        promise.addResult(result);
    });
}

QFuture<SaveResult> Source::save(const QString& path, const CancelFlag& cancelled,
                                 const QStringList& inputs) const {
    return startSaving({.path = path, .inputs = inputs, .cancelled = cancelled, .savesRemarks = true});
}

QFuture<SaveResult> Source::savePart(const QString& path, int64_t fromNs, int64_t toNs,
                                     const CancelFlag& cancelled, const QStringList& inputs) const {
    return startSaving(
        {.path = path, .inputs = inputs, .cancelled = cancelled, .fromNs = fromNs, .toNs = toNs});
}

QFuture<SaveResult> Source::saveCopy(const QString& path) const {
    return startSaving({.path = path});
}

std::optional<Error> Source::writeRecording(const Write& write, int64_t fromNs, int64_t toNs) const {
    if (!m_spool || m_spool->size() == 0)
        return Error{"there is nothing to save yet"};
    return Content{m_spool, m_remarkEdits->stored, m_shapes, fromNs, toNs}.writeTo(write,
                                                                                   [](int) { return true; });
}

} // namespace inspector
