// Every machine's instances at the cursor, in a table to search and sort. Its selected row is the selected
// instance.
#pragma once

#include "gui/panels/instances/instance_rows.h"
#include "gui/widgets/row_view.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>

namespace inspector {

class ColumnFitter;

class InstanceView : public QWidget {
    Q_OBJECT
public:
    explicit InstanceView(ViewModel& model);
    ~InstanceView() override;

signals:
    /// The instance is already selected.
    void instanceMenuRequested(inspector::Index instance, const QPoint& globalPosition);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void buildBar();
    void connectRows();
    void refresh(bool keepsOrder = false);
    void startAtTop();
    void markInstance();

    ViewModel& m_model;
    InstanceRows* m_table = new InstanceRows(this);
    RowView* m_rows = new RowView(m_model, m_table, this);
    ColumnFitter* m_fitter;
    QLineEdit* m_text = new QLineEdit(this);
    QCheckBox* m_closedToo = new QCheckBox(this);
    QLabel* m_count = new QLabel(this);
    /// When the user selects another, its row is scrolled to.
    Index m_selected = kNone;
};

} // namespace inspector
