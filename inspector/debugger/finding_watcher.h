// Runs the rules over a growing history on another thread, and reports what is new.
#pragma once

#include "analysis/findings.h"

#include <QFutureWatcher>

namespace inspector {

class FindingWatcher : public QObject {
    Q_OBJECT
public:
    FindingWatcher();

    /// Starts again with this flow, which may be null. Unless `allAreNew`, found() is not emitted for what
    /// the history holds up to its first update that has caught up.
    void reset(std::shared_ptr<const Flow> flow, bool allAreNew);
    /// Drops the findings, and starts again with a history that shares no index with the last.
    void restart(HistoryPtr snapshot, std::shared_ptr<const Flow> flow);
    /// A later snapshot. `caughtUp` says that its source is no longer loading.
    void update(HistoryPtr snapshot, bool caughtUp);

    const std::vector<Finding>& findings() const { return m_findings; }
    /// How many updates there have been, and how many of them findings() covers.
    uint64_t updates() const { return m_latest.number; }
    uint64_t checkedUpdates() const { return m_checked; }

signals:
    void changed();
    /// A finding has occurred `times` more times. Comes before changed().
    void found(const inspector::Finding& finding, inspector::Index times);

private:
    struct Update {
        HistoryPtr snapshot;
        bool caughtUp = false;
        uint64_t number = 0;
    };

    void startCheck();
    void finishCheck();

    std::shared_ptr<Checker> m_checker = std::make_shared<Checker>();
    QFutureWatcher<std::vector<Finding>> m_check;
    Update m_latest;
    std::optional<Update> m_running;
    uint64_t m_checked = 0;
    std::vector<Finding> m_findings;
    bool m_areNew = false;
};

} // namespace inspector
