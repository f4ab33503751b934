#include "gui/session/other_runs.h"

#include "gui/session/notices.h"

#include <QtConcurrentRun>

namespace inspector {

constexpr const char* kProgressKey = "other runs";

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

void OtherRuns::merge(const QStringList& paths) {
    m_mergedPaths += paths;
    for (const QString& path : paths)
        m_wanted.push_back({path, false});
    if (!m_loading)
        loadNext();
}

void OtherRuns::compareWith(HistoryPtr history, const QString& title) {
    stopComparing();
    m_baseline = std::move(history);
    m_baselineTitle = title;
    compare();
}

void OtherRuns::compareWithFile(const QString& path) {
    m_wanted.push_back({path, true});
    if (!m_loading)
        loadNext();
}

void OtherRuns::stopComparing() {
    m_comparing.cancel();
    m_baseline.reset();
    m_comparison.clear();
    emit comparisonChanged();
}

void OtherRuns::loadNext() {
    m_loading.reset();
    if (m_wanted.empty()) {
        m_loaded = 0;
        m_notices.withdraw(kProgressKey);
        return;
    }
    m_loading = Source::open(m_wanted.front().path, {.savable = false});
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
    const QString title = m_loading->title();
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
            compareWith(history, title);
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
