// The history of one watched value: a plot, and a list of its changes whose selected row is the cursor.
#pragma once

#include "gui/panels/details/value_plot.h"

class QLabel;
class QMenu;

namespace inspector {

class ColumnFitter;
class RowView;

class ValueView : public QWidget {
    Q_OBJECT
public:
    /// It is hidden until it has a value to show.
    explicit ValueView(ViewModel& model);

    /// One of the watches of the selected instance. It is kept by its names, so it stays in view for another
    /// instance, and for the game's next run.
    void showValue(Index series);

signals:
    /// For the entries that set a breakpoint. `sample` is the one at the cursor, or kNone.
    void menuOpening(QMenu* menu, inspector::Index instance, inspector::Index series,
                     inspector::Index sample);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Table;

    void buildLayout();
    void refresh();
    Index sampleAtCursor() const;
    void markCursor();
    void fillMenu(QMenu* menu);

    ViewModel& m_model;
    std::string m_machine;
    std::optional<std::string> m_state;
    std::string m_name;
    /// Where those names lead in the model's history; kNone if nowhere.
    Index m_instance = kNone;
    Index m_series = kNone;
    Table* m_table;
    RowView* m_rows;
    ColumnFitter* m_fitter;
    ValuePlot* m_plot;
    QLabel* m_title;
};

} // namespace inspector
