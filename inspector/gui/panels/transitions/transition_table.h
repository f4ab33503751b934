// The transitions that pass a filter, as a table. It stores at most four bytes a row.
// Its columns are the TransitionColumns.
#pragma once

#include "gui/panels/transitions/transition_filter.h"

#include <QAbstractTableModel>

namespace inspector {

class TransitionTable : public QAbstractTableModel {
    Q_OBJECT
public:
    explicit TransitionTable(QObject* parent = nullptr);

    /// Starts afresh. Rows come in slices, so a long history never holds up the UI thread.
    void show(HistoryPtr history, TransitionFilter filter);
    /// Takes a later snapshot of the same run.
    void extend(HistoryPtr snapshot);
    const TransitionFilter& filter() const { return m_matcher.filter(); }
    bool isScanning() const { return m_scanned < m_history->transitions().size(); }

    Index transitionAt(int row) const;
    /// How many rows come before a position in the history.
    int rowsBefore(Index position) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// A slice is done, whether or not it brought rows.
    void scanned();

private:
    void scan();

    HistoryPtr m_history = std::make_shared<History>();
    TransitionMatcher m_matcher;
    /// The rows are the first `m_leading` transitions, then `m_others`.
    Index m_leading = 0;
    SharedVector<Index> m_others;
    Index m_scanned = 0;
    QTimer m_timer;
};

} // namespace inspector
