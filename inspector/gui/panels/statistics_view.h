// Sortable tables of the selected machine's states and edges.
#pragma once

#include "gui/panels/transitions/transition_filter.h"

#include <QSplitter>

namespace inspector {

class StatisticsView : public QSplitter {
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
    void refresh();
    void markSelection();

    ViewModel& m_model;
    CursorSearch m_search;
    Table* m_states;
    Table* m_edges;
    /// What the rows refer to: the model's graph moves on while the panel is hidden or waits.
    Graph m_graph;
};

} // namespace inspector
