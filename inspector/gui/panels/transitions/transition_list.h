// The list of transitions, log lines and notes, with its filter bar. Its selected row is the cursor.
#pragma once

#include "gui/panels/call_stack_cache.h"
#include "gui/panels/column_fitter.h"
#include "gui/panels/transitions/transition_table.h"
#include "gui/widgets/row_view.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

class QMenu;

namespace inspector {

class TransitionList : public QWidget {
    Q_OBJECT
public:
    explicit TransitionList(ViewModel& model);
    ~TransitionList() override;

    /// Puts the keyboard in the filter field.
    void startFiltering();
    /// Whether its menu offers to restart the game.
    void setRestartable(bool restartable) { m_restartable = restartable; }
    /// As the two boxes in its bar do.
    void setListed(bool log, bool input);
    CallStackCache& callStacks() { return m_callStacks; }

signals:
    /// The file is as the game's compiler named it.
    void sourceRequested(const QString& file, int line);
    /// The cursor is already at the moment meant.
    void restartRequested();
    /// To write the note at the cursor, or to edit it.
    void noteRequested();
    /// A row's menu is about to open, with the cursor at the row. `visit` is the one that it shows, or kNone.
    void menuOpening(QMenu* menu, inspector::Index visit);
    /// By the user.
    void listedChanged(bool log, bool input);

private:
    void buildBar();
    void connectRows();
    TransitionFilter wantedFilter() const;
    void refilter(bool always);
    void showColumns();
    void showSelection();
    void showCount();
    void takeSnapshot();
    int rowAtCursor() const;
    void markCursor(bool reveal);
    void goToRow(int row);
    void openRow(int row);
    QString rowText(int row) const;
    void showMenu(int row, const QPoint& position);

    ViewModel& m_model;
    bool m_restartable = true;
    CallStackCache m_callStacks{m_model};
    TransitionTable* m_table = new TransitionTable(m_callStacks, this);
    RowView* m_rows = new RowView(m_model, m_table, this);
    ColumnFitter* m_fitter = new ColumnFitter(m_rows, 64);
    QLineEdit* m_text = new QLineEdit(this);
    QComboBox* m_scope = new QComboBox(this);
    QComboBox* m_kind = new QComboBox(this);
    QCheckBox* m_log = new QCheckBox(tr("Log"), this);
    QCheckBox* m_input = new QCheckBox(tr("Input"), this);
    QCheckBox* m_onlySelected = new QCheckBox(this);
    QLabel* m_count = new QLabel(this);
    /// The user has not scrolled up, so new rows are scrolled to while following.
    bool m_atEnd = true;
};

} // namespace inspector
