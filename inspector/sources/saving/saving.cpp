// Writes a source's records to a recording, in the background.
#include "formats/recording.h"
#include "sources/saving/safe_file.h"
#include "sources/saving/spool.h"
#include "sources/source.h"

#include <QtConcurrentRun>

namespace inspector {
namespace {

SaveResult writeRecording(Spool* spool, const QString& path, const CancelFlag& cancelled,
                          QPromise<SaveResult>& promise) {
    constexpr qint64 kPiece = 4 << 20;
    const auto isCancelled = [&cancelled] { return cancelled && *cancelled; };
    const qint64 size = spool ? spool->size() : 0;
    if (size == 0)
        return {.error = "there is nothing to save to " + quotedPath(path) + " yet"};
    SafeFile file(path);
    file.write(recordingMagic());
    promise.setProgressRange(0, 100);
    for (qint64 done = 0; done < size && !isCancelled() && file.error().isEmpty();) {
        const QByteArray bytes = spool->read(done, std::min(kPiece, size - done));
        if (bytes.isEmpty())
            return {.error = "cannot save " + quotedPath(path) + ": the temporary copy cannot be read"};
        file.write({bytes.constData(), static_cast<size_t>(bytes.size())});
        done += bytes.size();
        promise.setProgressValue(static_cast<int>(100 * done / size));
    }
    const bool saved = !isCancelled() && file.write(recordingSeal()) && file.commit();
    return {.saved = saved, .error = file.error()};
}

} // namespace

QFuture<SaveResult> Source::save(const QString& path, const CancelFlag& cancelled) const {
    return QtConcurrent::run([spool = m_spool, path, cancelled](QPromise<SaveResult>& promise) {
        promise.addResult(writeRecording(spool.get(), path, cancelled, promise));
    });
}

} // namespace inspector
