// The transitions, log lines and notes that pass a filter, as a table. It stores at most four bytes a row.
// Its columns are the TransitionColumns.
#pragma once

#include "gui/panels/transitions/history_row.h"
#include "gui/panels/transitions/transition_filter.h"

#include <QAbstractTableModel>

namespace inspector {

class CallStackCache;

class TransitionTable : public QAbstractTableModel {
    Q_OBJECT
public:
    /// `callStacks` tells who asked for a transition, and must outlive the table.
    explicit TransitionTable(CallStackCache& callStacks, QObject* parent = nullptr);

    /// Starts afresh. Rows come in slices, so a long history never holds up the UI thread.
    void show(HistoryPtr history, TransitionFilter filter);
    /// Takes a later snapshot of the same run.
    void extend(HistoryPtr snapshot);
    const History& history() const { return *m_history; }
    const TransitionFilter& filter() const { return m_matcher.filter(); }
    bool isScanning() const {
        return m_scanned < m_history->transitions().size() || m_scannedLines < m_history->log().size();
    }

    HistoryRow rowAt(int row) const;
    /// How many rows have happened by a moment.
    int rowsBy(Moment moment) const;
    /// -1 if it is not listed.
    int rowOfTransition(Index transition) const;
    /// Without the rows that only tell of dropped lines.
    Index itemCount() const { return static_cast<Index>(rowCount()) - m_droppedRows; }
    /// Who asked for a row's transition, as far as that is known yet. It has no file if that is not known.
    Context askerAt(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// A slice is done, whether or not it brought rows.
    void scanned();

private:
    struct PackedRow {
        Index item : 30;
        Index type : 2;
    };
    struct PlacedNote {
        int row = 0;
        Index remark = kNone;
    };

    void scan();
    void scanLine(std::vector<PackedRow>& found);
    void placeNotes();
    /// These two leave the notes out.
    Index recordedCount() const { return m_leading + m_others.size(); }
    Index recordedBy(Moment moment) const;
    QVariant toolTip(int row, TransitionColumn column) const;

    CallStackCache& m_callStacks;
    HistoryPtr m_history = std::make_shared<History>();
    TransitionMatcher m_matcher;
    /// The rows are the first `m_leading` transitions, then `m_others`. The notes, which alone can change,
    /// are put in between.
    Index m_leading = 0;
    SharedVector<PackedRow> m_others;
    std::vector<PlacedNote> m_notes;
    Index m_droppedRows = 0;
    Index m_scanned = 0;
    Index m_scannedLines = 0;
    Index m_scannedNotes = 0;
    QTimer m_timer;
};

} // namespace inspector
