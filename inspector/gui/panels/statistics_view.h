// Sortable tables of the selected machine's states and edges.
#pragma once

#include "gui/panels/transitions/transition_filter.h"

#include <QWidget>

class QLabel;

namespace inspector {

class StatisticsView : public QWidget {
    Q_OBJECT
public:
    explicit StatisticsView(ViewModel& model);

signals:
    /// The state or edge belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);
    void edgeMenuRequested(const inspector::NamedEdge& edge, const QPoint& globalPosition);

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Table;
    QWidget* newRangeBar();
    void connectTables();
    void showRange();
    void refresh();
    void markSelection();

    ViewModel& m_model;
    CursorSearch m_search;
    Table* m_states;
    Table* m_edges;
    QLabel* m_range;
    /// What the rows refer to: the model's graph moves on while the panel is hidden or waits.
    Graph m_graph;
};

} // namespace inspector
