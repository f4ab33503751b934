#include "gui/session/closed_runs.h"

#include "gui/session/exporting.h"
#include "gui/session/notices.h"
#include "sources/source.h"

#include <QDateTime>
#include <QDir>
#include <QFutureWatcher>
#include <QStandardPaths>

#include <algorithm>

namespace inspector {
namespace {

constexpr const char* kMark = "-closed-";

QDir folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/statescope/closed"};
}

QString nameFor(const History& history, qint64 closedMs) {
    return fileStemOf(history) + kMark +
           QDateTime::fromMSecsSinceEpoch(closedMs).toString("yyyyMMdd-HHmmss-zzz") + ".statescope";
}

} // namespace

ClosedRuns::~ClosedRuns() {
    if (m_writing.empty())
        return;
    waitUntilWritten();
    removeOldest();
}

bool ClosedRuns::keep(const Source& source) {
    const bool hasNoFile = source.type() == Source::Type::Game || source.type() == Source::Type::Pipe;
    if (!hasNoFile || source.history()->transitions().empty())
        return false;
    if (!folder().exists() && folder().mkpath("."))
        QFile::setPermissions(folder().path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    m_lastClosedMs = std::max(QDateTime::currentMSecsSinceEpoch(), m_lastClosedMs + 1);
    const QString path = folder().filePath(nameFor(*source.history(), m_lastClosedMs));

    auto* job = new QFutureWatcher<SaveResult>(this);
    connect(job, &QFutureWatcherBase::finished, this, [this, job, path] {
        job->deleteLater();
        std::erase_if(m_writing, [&path](const auto& writing) { return writing.first == path; });
        if (job->result().saved)
            removeOldest();
        else
            m_notices.postError("closed", "the closed run could not be kept: " + job->result().error);
    });
    job->setFuture(m_writing.emplace_back(path, source.saveCopy(path)).second);
    return true;
}

QStringList ClosedRuns::paths() const {
    QStringList found;
    const QString pattern = QString("*%1[0-9]*[0-9].statescope").arg(kMark);
    for (const QFileInfo& file : folder().entryInfoList({pattern}, QDir::Files))
        found += file.filePath();
    for (const auto& writing : m_writing)
        found += writing.first;
    found.removeDuplicates();
    std::sort(found.begin(), found.end(),
              [](const QString& a, const QString& b) { return a.section(kMark, -1) > b.section(kMark, -1); });
    return found;
}

void ClosedRuns::waitUntilWritten() {
    for (auto& writing : m_writing)
        writing.second.waitForFinished();
}

void ClosedRuns::removeOldest() const {
    const QStringList kept = paths();
    qint64 bytes = 0;
    for (qsizetype place = 0; place < kept.size(); ++place) {
        bytes += QFileInfo(kept[place]).size();
        if (place >= kMostKept || (place > 0 && bytes > kMostBytes))
            QFile::remove(kept[place]);
    }
}

} // namespace inspector
