// The runs that a session shows beside its own: those merged into its graph, and one to compare it with.
#pragma once

#include "analysis/comparison.h"
#include "sources/source.h"

#include <QFutureWatcher>
#include <QPointer>
#include <QStringList>
#include <QTemporaryFile>

#include <deque>

namespace inspector {

class Debugger;
class Notices;

class OtherRuns : public QObject {
    Q_OBJECT
public:
    /// Progress and errors go to `notices`.
    explicit OtherRuns(Notices& notices);

    /// The session's own history, as it grows.
    void setOwnHistory(HistoryPtr history);

    /// It was read again, and shares no index with the last.
    void restartOwnHistory(HistoryPtr history);
    /// The other runs are read with these from now on, and those that are here are read again.
    void setShapes(const ShapeChoices& shapes);

    void merge(const QStringList& paths);
    const std::vector<HistoryPtr>& merged() const { return m_merged; }
    /// All that were asked for, read or not.
    const QStringList& mergedPaths() const { return m_mergedPaths; }

    /// The other run is the first of the two, so what the session's own has and it lacks counts as gained.
    void compareWith(Debugger& run);
    void compareWithFile(const QString& path);
    void stopComparing();
    /// Null while nothing is compared.
    const HistoryPtr& baseline() const { return m_baseline; }
    const QString& baselineTitle() const { return m_baselineTitle; }
    /// Empty unless it was read from a file.
    QString baselinePath() const;
    /// Empty until the first result has come.
    const std::vector<MachineComparison>& comparison() const { return m_comparison; }

signals:
    void mergedChanged();
    void comparisonChanged();

private:
    struct Wanted {
        QString path;
        bool toCompare = false;
        /// Set where the file is a copy of an open run, with that run's title.
        std::shared_ptr<QTemporaryFile> copy;
        QString title;
    };
    void want(Wanted wanted);
    void setBaseline(HistoryPtr history, const QString& title);
    void dropBaseline();
    void compareWithCopyOf(const Debugger& run);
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
    ShapeChoices m_shapes;
    /// Where the baseline can be read again: a file, or else an open run.
    QPointer<Debugger> m_baselineRun;
    std::optional<Wanted> m_baselineFile;
    /// Waits for the copy of a run to be written.
    std::unique_ptr<QFutureWatcher<SaveResult>> m_copying;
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
