// Writes a source's records to a recording, in the background.
#pragma once

#include <QObject>

#include <atomic>
#include <memory>

class QThread;

namespace inspector {

class Spool;

/// Made by Source::save(). A file that is already there is replaced only once the new one is whole.
/// Destroying it cancels it.
class Saving : public QObject {
    Q_OBJECT

public:
    Saving(std::shared_ptr<Spool> spool, QString path);
    ~Saving() override;

    QString path() const { return m_path; }
    /// finished() still follows. Where the file was already in place by then, it says so.
    void cancel() { m_cancelled = true; }

signals:
    /// From 0 to 1.
    void progressed(double fraction);
    /// Once. `error` names the file and the cause; it is empty if the file was saved or the user cancelled.
    void finished(bool saved, const QString& error);

private:
    void write(const Spool* spool);

    QString m_path;
    std::atomic<bool> m_cancelled = false;
    std::unique_ptr<QThread> m_thread;
};

} // namespace inspector
