// The legend, on a line of its own under the diagram.
#pragma once

#include "diagram/paint/drawing.h"

#include <QWidget>

namespace inspector {

class GraphArranger;
class ViewModel;

/// Where the line is too short for all of it, the commonest marks give way, and a click lists them all.
class LegendStrip : public QWidget {
public:
    LegendStrip(const ViewModel& model, const GraphArranger& arranger, QWidget* parent);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    const ViewModel& m_model;
    const GraphArranger& m_arranger;
    std::set<LegendItem> m_items;
};

} // namespace inspector
