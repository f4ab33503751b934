// Writes a source's records to a recording, in the background.
#include "formats/recording.h"
#include "sources/saving/safe_file.h"
#include "sources/saving/spool.h"
#include "sources/source.h"

#include <QtConcurrentRun>

namespace inspector {
namespace {

std::optional<Error> writeRecording(Spool& spool, const Write& write, const CancelFlag& cancelled,
                                    QPromise<SaveResult>& promise) {
    constexpr qint64 kPiece = 4 << 20;
    const qint64 size = spool.size();
    promise.setProgressRange(0, 100);
    write(recordingMagic());
    for (qint64 done = 0; done < size;) {
        const QByteArray bytes = spool.read(done, std::min(kPiece, size - done));
        if (bytes.isEmpty())
            return Error{"cannot save the recording: its temporary copy cannot be read"};
        if (!write({bytes.constData(), static_cast<size_t>(bytes.size())}) || (cancelled && *cancelled))
            return Error{};
        done += bytes.size();
        promise.setProgressValue(static_cast<int>(100 * done / size));
    }
    write(recordingSeal());
    return std::nullopt;
}

} // namespace

QFuture<SaveResult> Source::save(const QString& path, const CancelFlag& cancelled) const {
    return QtConcurrent::run([spool = m_spool, path, cancelled](QPromise<SaveResult>& promise) {
        const auto produce = [&](const Write& write) {
            return writeRecording(*spool, write, cancelled, promise);
        };
        promise.addResult(spool && spool->size() > 0 ? saveFile(path, produce)
                                                     : SaveResult{.error = "there is nothing to save to " +
                                                                           quotedPath(path) + " yet"});
    });
}

} // namespace inspector
