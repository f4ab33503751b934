// The runs that a session shows beside its own: those merged into its graph, and one to compare it with.
#pragma once

#include "analysis/comparison.h"
#include "sources/source.h"

#include <QFutureWatcher>
#include <QStringList>

#include <deque>

namespace inspector {

class Notices;

class OtherRuns : public QObject {
    Q_OBJECT
public:
    /// Progress and errors go to `notices`.
    explicit OtherRuns(Notices& notices);

    /// The session's own history, as it grows.
    void setOwnHistory(HistoryPtr history);

    void merge(const QStringList& paths);
    const std::vector<HistoryPtr>& merged() const { return m_merged; }
    /// All that were asked for, read or not.
    const QStringList& mergedPaths() const { return m_mergedPaths; }

    /// The other run is the first of the two, so what the session's own has and it lacks counts as gained.
    void compareWith(HistoryPtr history, const QString& title);
    void compareWithFile(const QString& path);
    void stopComparing();
    /// Null while nothing is compared.
    const HistoryPtr& baseline() const { return m_baseline; }
    const QString& baselineTitle() const { return m_baselineTitle; }
    /// Empty until the first result has come.
    const std::vector<MachineComparison>& comparison() const { return m_comparison; }

signals:
    void mergedChanged();
    void comparisonChanged();

private:
    struct Wanted {
        QString path;
        bool toCompare = false;
    };
    void loadNext();
    void onLoaded();
    void showProgress();
    void compare();
    void onCompared();

    Notices& m_notices;
    HistoryPtr m_own;
    /// One file is read at a time: the first of these.
    std::deque<Wanted> m_wanted;
    int m_loaded = 0;
    std::unique_ptr<Source> m_loading;
    std::vector<HistoryPtr> m_merged;
    QStringList m_mergedPaths;
    HistoryPtr m_baseline;
    QString m_baselineTitle;
    std::vector<MachineComparison> m_comparison;
    QFutureWatcher<std::vector<MachineComparison>> m_comparing;
    /// Until its result has been taken; the future itself is finished a little earlier.
    bool m_busy = false;
    /// The own history has grown since the last comparison began.
    bool m_outdated = false;
};

} // namespace inspector
