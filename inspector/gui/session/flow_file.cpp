// Watches the file and its folder, since many editors save by replacing the file, which ends a watch on it.
#include "gui/session/flow_file.h"

#include "analysis/flow/flow.h"
#include "sources/saving/flow_saving.h"

#include <QFileInfo>

#include <utility>

namespace inspector {
namespace {

/// Long enough for an editor to finish a save that takes several steps.
constexpr int kSettleMs = 120;

} // namespace

FlowFile::FlowFile() {
    m_settle.setSingleShot(true);
    m_settle.setInterval(kSettleMs);
    m_settle.callOnTimeout(this, [this] {
        if (read())
            emit changed();
    });
}

void FlowFile::setPath(const QString& path) {
    m_path = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    m_bytes.reset();
    m_flow.reset();
    m_error.clear();
    m_settle.stop();
    m_watcher.reset();
    if (!m_path.isEmpty()) {
        QFileSystemWatcher& watcher = m_watcher.emplace();
        // A busy folder must not put the reading off for ever.
        const auto readSoon = [this] {
            if (!m_settle.isActive())
                m_settle.start();
        };
        connect(&watcher, &QFileSystemWatcher::fileChanged, this, readSoon);
        connect(&watcher, &QFileSystemWatcher::directoryChanged, this, readSoon);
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

    const Result<std::string> bytes = readFlowFile(m_path);
    if (!bytes) {
        m_bytes.reset();
        const QString error = QString::fromStdString(bytes.error());
        return std::exchange(m_error, error) != error;
    }
    if (m_bytes == *bytes)
        return false;
    m_bytes = *bytes;
    Result<Flow> flow = parseFlow(*bytes);
    if (flow) {
        m_flow = std::make_shared<const Flow>(std::move(*flow));
        m_error.clear();
    } else {
        m_error = "Flow file " + QFileInfo(m_path).fileName() + ':' + QString::fromStdString(flow.error());
    }
    return true;
}

} // namespace inspector
