// The diagram itself: panning, zooming, dragging, and choosing by mouse or key.
#pragma once

#include "diagram/paint/painter.h"
#include "gui/panels/graph/graph_arranger.h"
#include "gui/panels/transitions/transition_filter.h"

#include <QWidget>

namespace inspector {

class GraphCanvas : public QWidget {
    Q_OBJECT
public:
    explicit GraphCanvas(ViewModel& model);

    GraphArranger& arranger() { return m_arranger; }
    const GraphArranger& arranger() const { return m_arranger; }
    const Highlights& highlights();
    /// From the layout's coordinates to the widget's.
    QTransform transform() const { return transformOf(camera()); }

    /// Shows the whole graph, and goes on doing so as it changes until the user pans, zooms or drags.
    void fit();
    void zoomBy(double factor, std::optional<QPointF> anchor = {});
    /// The height at the top that fitting leaves free from now on.
    void setTopRoom(int height) { m_topRoom = height; }

    /// Rings the states whose names hold the text, and brings the first into view. Returns how many do.
    int find(const QString& text);
    /// Selects the match after the selected state, or the one before it.
    void selectMatch(bool backwards);

signals:
    /// The state or edge belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);
    void edgeMenuRequested(const inspector::NamedEdge& edge, const QPoint& globalPosition);
    /// By playing, by tidying, or because the user has put a state down.
    void memoryChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent*) override { hover({}); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Camera {
        /// The point of the layout that is at the widget's centre.
        QPointF centre;
        double zoom = 1;
    };
    struct Press {
        QPointF at;
        /// The state that is held, and where its centre is from the pointer.
        std::optional<std::string> state;
        QPointF offset;
        bool dragging = false;
    };

    Camera camera() const;
    QTransform transformOf(const Camera& camera) const;
    Camera fittedCamera() const;
    void setCamera(Camera camera);
    void panBy(QPointF pixels);
    void reveal(Hit hit, bool legibly);
    QRectF legendBox() const;
    std::vector<Index> matches() const;
    Hit hitAt(QPointF point) const;
    void hover(Hit hit);
    void markStale();
    void countInstances();
    void select(Hit hit);
    void selectAndReveal(Hit hit);
    void visitSelection(bool backwards);
    void pressArrow(QPointF direction, Qt::KeyboardModifiers modifiers);
    void selectNextEdge(bool backwards);

    ViewModel& m_model;
    GraphArranger m_arranger;
    CursorSearch m_search;
    /// While the layout moves, the camera goes from the first to the second.
    Camera m_cameraStart;
    Camera m_camera;
    Camera m_cameraPainted;
    bool m_fitted = true;
    int m_topRoom = 0;
    QString m_findText;
    std::optional<Press> m_press;
    Highlights m_highlights;
    bool m_highlightsStale = true;
    /// Counting thousands of instances is slow, so it comes after the rest of a cursor move, and takes
    /// breaks.
    QTimer m_countTimer;
    /// The state whose edges the keyboard goes through.
    std::string m_edgesOf;
};

} // namespace inspector
