#include "debugger/finding_watcher.h"

#include <QtConcurrentRun>

namespace inspector {

FindingWatcher::FindingWatcher() {
    connect(&m_check, &QFutureWatcherBase::finished, this, &FindingWatcher::finishCheck);
}

void FindingWatcher::reset(std::shared_ptr<const Flow> flow, bool allAreNew) {
    m_checker = std::make_shared<Checker>(std::move(flow));
    m_areNew = allAreNew;
    // The watcher drops the result of a check that is under way when it is given the next.
    if (m_latest.snapshot)
        startCheck();
}

void FindingWatcher::restart(HistoryPtr snapshot, std::shared_ptr<const Flow> flow) {
    m_findings.clear();
    m_latest.snapshot = std::move(snapshot);
    reset(std::move(flow), false);
}

void FindingWatcher::update(HistoryPtr snapshot, bool caughtUp) {
    m_latest = {.snapshot = std::move(snapshot), .caughtUp = caughtUp, .number = m_latest.number + 1};
    if (!m_running)
        startCheck();
}

void FindingWatcher::startCheck() {
    m_running = m_latest;
    m_check.setFuture(QtConcurrent::run([checker = m_checker, snapshot = m_latest.snapshot] {
        checker->update(*snapshot);
        return checker->findings();
    }));
}

void FindingWatcher::finishCheck() {
    const Update done = std::exchange(m_running, std::nullopt).value_or(Update{});
    const std::vector<Finding> before = std::exchange(m_findings, m_check.result());
    const bool areNew = std::exchange(m_areNew, m_areNew || done.caughtUp);
    m_checked = done.number;
    if (m_checked != m_latest.number)
        startCheck();

    // The first result replaces that of another checker, which may have judged by another flow.
    bool differs = !areNew || m_findings.size() != before.size();
    for (size_t i = 0; areNew && i < m_findings.size(); ++i) {
        const Index times = m_findings[i].occurrences.size();
        const Index timesBefore = i < before.size() ? before[i].occurrences.size() : 0;
        if (times > timesBefore)
            emit found(m_findings[i], times - timesBefore);
        // A crash's message changes when the launcher learns the signal.
        differs = differs || times != timesBefore || m_findings[i].message != before[i].message;
    }
    if (differs)
        emit changed();
}

} // namespace inspector
