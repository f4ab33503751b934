#include "sources/saving/saving.h"

#include "formats/recording.h"
#include "sources/saving/safe_file.h"
#include "sources/saving/spool.h"

#include <QThread>

namespace inspector {

Saving::Saving(std::shared_ptr<Spool> spool, QString path) : m_path(std::move(path)) {
    m_thread.reset(QThread::create([this, spool = std::move(spool)] { write(spool.get()); }));
    // From the event loop, so that a cancel() that comes at once is certain to be in time.
    QMetaObject::invokeMethod(
        this, [this] { m_thread->start(); }, Qt::QueuedConnection);
}

Saving::~Saving() {
    cancel();
    m_thread->wait();
}

void Saving::write(const Spool* spool) {
    constexpr size_t kPiece = size_t{4} << 20;
    const auto onOwnThread = [this](auto signal) {
        QMetaObject::invokeMethod(this, std::move(signal), Qt::QueuedConnection);
    };
    bool saved = false;
    const QString error = [&]() -> QString {
        const uint64_t size = spool ? spool->size() : 0;
        if (size == 0)
            return QStringLiteral("there is nothing to save to %1 yet").arg(quotedPath(m_path));
        SafeFile file(m_path);
        file.write(recordingMagic());
        for (uint64_t done = 0; done < size && !m_cancelled;) {
            const std::string bytes = spool->read(done, std::min<uint64_t>(kPiece, size - done));
            if (bytes.empty())
                return QStringLiteral("cannot save %1: the temporary copy cannot be read")
                    .arg(quotedPath(m_path));
            if (!file.write(bytes))
                return file.error();
            done += bytes.size();
            const double fraction = static_cast<double>(done) / static_cast<double>(size);
            onOwnThread([this, fraction] { emit progressed(fraction); });
        }
        saved = !m_cancelled && file.write(recordingSeal()) && file.commit();
        return file.error();
    }();
    onOwnThread([this, saved, error] { emit finished(saved, error); });
}

} // namespace inspector
