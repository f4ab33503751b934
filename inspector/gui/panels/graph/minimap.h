// The whole diagram in small, with a frame around the part that is in view.
#pragma once

#include <QWidget>

namespace inspector {

class GraphCanvas;
class ViewModel;

class Minimap : public QWidget {
public:
    Minimap(const ViewModel& model, GraphCanvas& canvas);

    /// Takes the lower right corner of the canvas, and shows itself while a part of the diagram is out of
    /// view.
    void follow();
    /// From the layout's coordinates to the widget's.
    QTransform transform() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    const ViewModel& m_model;
    GraphCanvas& m_canvas;
    /// From the pointer to the middle of the frame that it drags, in the layout.
    QPointF m_grip;
};

} // namespace inspector
