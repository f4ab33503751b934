// A flow file that is read again whenever it changes.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <memory>
#include <optional>
#include <string>

namespace inspector {

struct Flow;

class FlowFile : public QObject {
    Q_OBJECT
public:
    FlowFile();

    /// Empty: none.
    void setPath(const QString& path);
    QString path() const { return m_path; }
    /// The last good reading, which stays in force while the file is broken or missing; or null.
    const std::shared_ptr<const Flow>& flow() const { return m_flow; }
    /// Why the file as it is now cannot be used; empty if it can.
    QString error() const { return m_error; }

signals:
    /// The path, the flow or the error.
    void changed();

private:
    /// Returns whether anything changed.
    bool read();

    QString m_path;
    std::optional<std::string> m_bytes;
    std::shared_ptr<const Flow> m_flow;
    QString m_error;
    std::optional<QFileSystemWatcher> m_watcher;
    QTimer m_settle;
};

} // namespace inspector
