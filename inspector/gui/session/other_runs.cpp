#include "gui/session/other_runs.h"

#include "debugger/debugger.h"
#include "gui/session/notices.h"

#include <QtConcurrentRun>

namespace inspector {

constexpr const char* kProgressKey = "other runs";
constexpr const char* kBaselineKey = "baseline";

OtherRuns::OtherRuns(Notices& notices) : m_notices(notices), m_own(std::make_shared<History>()) {
    connect(&m_comparing, &QFutureWatcherBase::finished, this, &OtherRuns::onCompared);
}

void OtherRuns::setOwnHistory(HistoryPtr history) {
    const bool grew = history->transitions().size() != m_own->transitions().size() ||
                      history->states().size() != m_own->states().size() || history->ending != m_own->ending;
    m_own = std::move(history);
    m_outdated = m_outdated || grew;
    if (m_outdated && m_baseline && !m_busy)
        compare();
}

void OtherRuns::restartOwnHistory(HistoryPtr history) {
    m_own = std::move(history);
    m_comparison.clear();
    if (m_baseline)
        compare();
}

void OtherRuns::setShapes(const ShapeChoices& shapes) {
    if (std::exchange(m_shapes, shapes) == shapes)
        return;
    const bool compared = m_baseline || m_copying;
    for (const Wanted& wanted : std::exchange(m_wanted, {})) {
        if (wanted.toCompare)
            m_baselineFile = wanted;
    }
    loadNext();
    dropBaseline();
    if (!std::exchange(m_merged, {}).empty())
        emit mergedChanged();
    merge(std::exchange(m_mergedPaths, {}));
    if (m_baselineFile)
        want(*m_baselineFile);
    else if (m_baselineRun)
        compareWithCopyOf(*m_baselineRun);
    else if (compared)
        m_notices.post({kBaselineKey, Notice::Level::Warning,
                        "The comparison has ended, because " + m_baselineTitle +
                            " was closed and cannot be read in the new shape."});
}

void OtherRuns::merge(const QStringList& paths) {
    m_mergedPaths += paths;
    for (const QString& path : paths)
        want({path, false});
}

void OtherRuns::compareWith(Debugger& run) {
    stopComparing();
    m_baselineRun = &run;
    if (run.shapes() == m_shapes)
        setBaseline(run.history(), run.source().title());
    else
        compareWithCopyOf(run);
}

void OtherRuns::compareWithCopyOf(const Debugger& run) {
    const Wanted wanted{
        .toCompare = true, .copy = std::make_shared<QTemporaryFile>(), .title = run.source().title()};
    m_baselineTitle = wanted.title;
    if (!wanted.copy->open())
        return m_notices.postError(kBaselineKey,
                                   "cannot compare without a temporary file: " + wanted.copy->errorString());
    wanted.copy->close();
    m_copying = std::make_unique<QFutureWatcher<SaveResult>>();
    connect(m_copying.get(), &QFutureWatcherBase::finished, this, [this, wanted] {
        const SaveResult result = m_copying->result();
        m_copying.release()->deleteLater();
        if (!result.saved)
            return m_notices.postError(kBaselineKey, result.error);
        want({wanted.copy->fileName(), true, wanted.copy, wanted.title});
    });
    m_copying->setFuture(run.source().saveCopy(wanted.copy->fileName()));
}

void OtherRuns::compareWithFile(const QString& path) {
    want({path, true});
}

QString OtherRuns::baselinePath() const {
    return m_baselineRun ? m_baselineRun->source().path() : m_baselineFile ? m_baselineFile->path : QString();
}

void OtherRuns::stopComparing() {
    m_baselineRun = nullptr;
    m_baselineFile.reset();
    dropBaseline();
}

void OtherRuns::setBaseline(HistoryPtr history, const QString& title) {
    dropBaseline();
    m_baseline = std::move(history);
    m_baselineTitle = title;
    compare();
}

void OtherRuns::dropBaseline() {
    m_copying.reset();
    m_comparing.cancel();
    m_baseline.reset();
    m_comparison.clear();
    emit comparisonChanged();
}

void OtherRuns::want(Wanted wanted) {
    m_wanted.push_back(std::move(wanted));
    if (!m_loading)
        loadNext();
}

void OtherRuns::loadNext() {
    m_loading.reset();
    if (m_wanted.empty()) {
        m_loaded = 0;
        m_notices.withdraw(kProgressKey);
        return;
    }
    m_loading = Source::open(m_wanted.front().path, {.savable = false, .shapes = m_shapes});
    connect(m_loading.get(), &Source::progressChanged, this, &OtherRuns::showProgress);
    connect(m_loading.get(), &Source::stageChanged, this, [this] {
        if (m_loading->isOver())
            onLoaded();
    });
    showProgress();
}

void OtherRuns::onLoaded() {
    const Wanted wanted = m_wanted.front();
    m_wanted.pop_front();
    ++m_loaded;
    const HistoryPtr history = m_loading->history();
    const QString title = wanted.copy ? wanted.title : m_loading->title();
    if (m_loading->stage() == Source::Stage::Failed) {
        m_notices.postError(wanted.path, m_loading->error());
    } else {
        QStringList notes;
        for (const std::string& note : history->notes)
            notes.append(sentence(note));
        if (history->lost > 0)
            notes.append(QString("Transitions lost: %1.").arg(history->lost));
        if (!notes.isEmpty())
            m_notices.post({wanted.path, Notice::Level::Warning, title + ": " + notes.join(' ')});
        if (wanted.toCompare) {
            m_baselineFile = wanted;
            setBaseline(history, title);
        } else {
            m_merged.push_back(history);
            emit mergedChanged();
        }
    }
    loadNext();
}

void OtherRuns::showProgress() {
    const double done = m_loaded + std::max(m_loading->progress(), 0.0);
    const double all = m_loaded + static_cast<double>(m_wanted.size());
    m_notices.post(progressNotice(kProgressKey, "Reading " + m_loading->title(), done / all, [this] {
        m_wanted.clear();
        loadNext();
    }));
}

void OtherRuns::compare() {
    m_outdated = false;
    m_busy = true;
    m_comparing.setFuture(
        QtConcurrent::run([first = m_baseline, second = m_own] { return compareRuns(first, second); }));
}

void OtherRuns::onCompared() {
    m_busy = false;
    if (m_comparing.isCanceled())
        return;
    m_comparison = m_comparing.result();
    if (m_outdated)
        compare();
    emit comparisonChanged();
}

} // namespace inspector
