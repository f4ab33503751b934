// The list of transitions with its filter bar. Its selected row is the cursor.
#pragma once

#include "gui/panels/column_fitter.h"
#include "gui/panels/transitions/transition_table.h"
#include "gui/widgets/row_view.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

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

signals:
    /// The file is as the game's compiler named it.
    void sourceRequested(const QString& file, int line);
    /// The cursor is already at the moment meant.
    void restartRequested();

private:
    void buildBar();
    TransitionFilter wantedFilter() const;
    void refilter(bool always);
    void showColumns();
    void showSelection();
    void showCount();
    void markCursor(bool reveal);
    void openSource(int row);
    void showMenu(int row, const QPoint& position);

    ViewModel& m_model;
    bool m_restartable = true;
    TransitionTable* m_table = new TransitionTable(this);
    RowView* m_rows = new RowView(m_model, m_table, this);
    ColumnFitter* m_fitter = new ColumnFitter(m_rows, 64);
    QLineEdit* m_text = new QLineEdit(this);
    QComboBox* m_scope = new QComboBox(this);
    QComboBox* m_kind = new QComboBox(this);
    QCheckBox* m_onlySelected = new QCheckBox(this);
    QLabel* m_count = new QLabel(this);
    /// The user has not scrolled up, so new rows are scrolled to while following.
    bool m_atEnd = true;
};

} // namespace inspector
