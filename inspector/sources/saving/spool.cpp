#include "sources/saving/spool.h"

#include "formats/recording.h"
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

void Spool::append(std::string_view bytes) {
    const std::lock_guard lock(m_mutex);
    // Unbuffered, so that a write tells how much reached the disk.
    QFile& file = m_file;
    if (m_overflow.isEmpty() && (file.isOpen() || file.open(QFile::ReadWrite | QFile::Unbuffered)) &&
        file.seek(m_fileSize)) {
        const qint64 written = std::max<qint64>(file.write(bytes.data(), std::ssize(bytes)), 0);
        m_fileSize += written;
        bytes.remove_prefix(written);
    }
    m_overflow.append(bytes.data(), std::ssize(bytes));
}

qint64 Spool::size() {
    const std::lock_guard lock(m_mutex);
    return m_fileSize + m_overflow.size();
}

QByteArray Spool::read(qint64 offset, qint64 most) {
    const std::lock_guard lock(m_mutex);
    if (offset >= m_fileSize)
        return m_overflow.mid(offset - m_fileSize, most);
    return m_file.seek(offset) ? m_file.read(std::min(most, m_fileSize - offset)) : QByteArray();
}

QFuture<SaveResult> Source::save(const QString& path, const CancelFlag& cancelled,
                                 const QStringList& inputs) const {
    Output output{path, FileKind::Recording, inputs + QStringList(m_state.path)};
    output.addGame(m_history->game.folder, m_history->game.program, m_history->game.arguments);
    return QtConcurrent::run([spool = m_spool, output, cancelled](QPromise<SaveResult>& promise) {
        const auto produce = [&](const Write& write) {
            return writeRecording(*spool, write, cancelled, promise);
        };
        promise.addResult(spool && spool->size() > 0 ? saveFile(output, produce)
                                                     : SaveResult{.error = "there is nothing to save to " +
                                                                           quotedPath(output.path) + " yet"});
    });
}

} // namespace inspector
