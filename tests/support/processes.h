// Programs that run beside a test.
#pragma once

#include "support/sandbox.h"

#include <QProcess>

#include <functional>

namespace testing {

/// Runs the event loop until the condition holds; false if it does not within kPatienceMs.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// Starts at once, and is killed with the object.
class Process {
public:
    /// `environment` holds NAME=VALUE entries to add.
    Process(const QString& path, const QStringList& arguments, const QStringList& environment = {});
    ~Process();

    uint32_t pid() const { return m_pid; }
    QString pidText() const { return QString::number(m_pid); }
    bool hasEnded() const { return m_process.state() == QProcess::NotRunning; }
    void write(const QByteArray& line);
    void closeInput();
    void signal(int number) const;
    /// Returns once it has ended.
    void kill();
    QProcess& process() { return m_process; }

    /// All that it has printed so far.
    QByteArray out();
    QByteArray err();
    /// The next line of stdout that begins so, without that beginning; null if none comes.
    QByteArray nextLine(const QByteArray& beginning = {});
    /// The exit code, 128 + the signal that ended it, or -1 if it does not end.
    int finish();

private:
    QProcess m_process;
    uint32_t m_pid = 0;
    QByteArray m_out;
    QByteArray m_err;
    qsizetype m_read = 0;
};

/// Runs a compiler or the like, for as long as it takes. Returns nothing, or all that it said if it failed.
QByteArray runTool(const QString& tool, const QStringList& arguments, const QStringList& environment = {});

/// Whether a signal has stopped the process.
bool isStopped(uint32_t pid);

} // namespace testing

/// Shows the text when it fails.
#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& shown = text;                                                                         \
        QVERIFY2(shown.contains(part), qPrintable(shown));                                                   \
    } while (false)
