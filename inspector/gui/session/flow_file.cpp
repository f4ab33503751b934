// Watches the file and its folder, since many editors save by replacing the file, which ends a watch on it.
#include "gui/session/flow_file.h"

#include "analysis/flow/flow.h"
#include "sources/saving/safe_file.h"

#include <QFile>
#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QTimer>

#include <utility>

namespace inspector {
namespace {

/// Long enough for an editor to finish a save that takes several steps.
constexpr int kSettleMs = 120;
/// More than the parser takes, so that it is the one to name its limit.
constexpr qint64 kMostRead = qint64{16} << 20;

Result<QByteArray> bytesOf(const QString& path) {
    const QFileInfo info(path);
    if (info.exists() && !info.isFile())
        return Error{"it is not a regular file"};
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{file.errorString().toStdString()};
    return file.read(std::min(file.size(), kMostRead));
}

} // namespace

FlowFile::FlowFile() : m_settle(new QTimer(this)) {
    m_settle->setSingleShot(true);
    m_settle->setInterval(kSettleMs);
    connect(m_settle, &QTimer::timeout, this, [this] {
        if (read())
            emit changed();
    });
}

void FlowFile::setPath(const QString& path) {
    m_path = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    m_bytes.reset();
    m_flow.reset();
    m_error.clear();
    m_settle->stop();
    delete std::exchange(m_watcher, nullptr);
    if (!m_path.isEmpty()) {
        m_watcher = new QFileSystemWatcher(this);
        // A busy folder must not put the reading off for ever.
        const auto readSoon = [this] {
            if (!m_settle->isActive())
                m_settle->start();
        };
        connect(m_watcher, &QFileSystemWatcher::fileChanged, this, readSoon);
        connect(m_watcher, &QFileSystemWatcher::directoryChanged, this, readSoon);
        read();
    }
    emit changed();
}

bool FlowFile::read() {
    if (!m_watcher->files().isEmpty())
        m_watcher->removePaths(m_watcher->files());
    for (const QString& path : {QFileInfo(m_path).absolutePath(), m_path}) {
        if (QFileInfo::exists(path) && !m_watcher->directories().contains(path))
            m_watcher->addPath(path);
    }

    const Result<QByteArray> bytes = bytesOf(m_path);
    if (!bytes) {
        m_bytes.reset();
        const QString error =
            "Cannot read the flow file " + quotedPath(m_path) + ": " + QString::fromStdString(bytes.error());
        return std::exchange(m_error, error) != error;
    }
    if (m_bytes == *bytes)
        return false;
    m_bytes = *bytes;
    Result<Flow> flow = parseFlow({bytes->constData(), static_cast<size_t>(bytes->size())});
    if (flow) {
        m_flow = std::make_shared<const Flow>(std::move(*flow));
        m_error.clear();
    } else {
        m_error = "Flow file " + QFileInfo(m_path).fileName() + ':' + QString::fromStdString(flow.error());
    }
    return true;
}

} // namespace inspector
