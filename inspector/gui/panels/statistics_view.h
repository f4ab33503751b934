// Sortable tables of the selected machine's states and edges.
#pragma once

#include "gui/panels/view_model.h"

#include <QWidget>

namespace inspector {

class StatisticsView : public QWidget {
    Q_OBJECT
public:
    explicit StatisticsView(ViewModel& model, QWidget* parent = nullptr);
    ~StatisticsView() override;

signals:
    /// The state or edge belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);
    void edgeMenuRequested(const inspector::NamedEdge& edge, const QPoint& globalPosition);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
